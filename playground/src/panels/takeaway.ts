// What the user can take away: the command, its files, the link, and the numbers in full.
import { commandFor, filesOf } from "../run/command";
import { writeFragment } from "../run/fragment";
import type { Player } from "../run/player";
import type { Run } from "../run/run";
import { AdaptiveTrack } from "../run/track";
import { byId, element, part, setText, whenChanged, type Refresh } from "./dom";

/** In the command line's column names. */
function currentRows({ lanes, race, step, t, hasTruth }: Run): string {
    const quoted = (name: string): string => (/[",]/.test(name) ? `"${name.replace(/"/g, '""')}"` : name);
    const rows = lanes.flatMap(({ method, track, place }) => {
        const line = (particle: number, at: number[], row: number[]): string =>
            [quoted(method.name), particle, ...at, ...row.slice(0, -1), hasTruth ? row[row.length - 1] : ""].join();
        if (track instanceof AdaptiveTrack) return line(0, [track.times.length - 1, track.latest.t], track.latest.row);
        if (place === undefined || race.failure(place)) return [];
        return race.rows(place).map((row, particle) => line(particle, [step, t], [...row]));
    });
    return [["method", "particle", "step", "t", ...race.columns].join(), ...rows].join("\n");
}

/** Lets lines break after a comma or a space, and not at a hyphen or inside a number. */
function wrappable(command: string): (HTMLElement | string)[] {
    const pieces = command.match(/[^ ,\n]+[ ,]?|\n/g) ?? [];
    return pieces.map((piece) => (piece === "\n" ? piece : element("span", {}, piece)));
}

function downloadLink({ name, text }: { name: string; text: string }): HTMLElement {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    return element("a", { href, download: name }, `Download ${name}`);
}

async function copy(text: string, otherwise: string): Promise<void> {
    try {
        await navigator.clipboard.writeText(text);
        setText(part("copied"), "Copied.");
    } catch {
        setText(part("copied"), `The browser would not copy it: ${otherwise}.`);
    }
}

export function takeaway(player: Player, redraw: () => void): Refresh {
    const digits = byId("digits", HTMLDetailsElement);
    const link = (): string => new URL(writeFragment(player.settings), location.href).href;
    digits.ontoggle = redraw;
    part("copy-command").onclick = () => copy(commandFor(player.run), "select the command above");
    part("copy-link").onclick = () => copy(link(), "take it from the address bar");

    const showCommand = whenChanged(
        () => commandFor(player.run),
        () => part("command").replaceChildren(...wrappable(commandFor(player.run))),
    );
    const showFiles = whenChanged(
        () => player.settings,
        () => {
            for (const { href } of part("files").querySelectorAll("a")) URL.revokeObjectURL(href);
            part("files").replaceChildren(...filesOf(player.run).map(downloadLink));
            setText(part("copied"), "");
        },
    );
    return () => {
        showCommand();
        showFiles();
        if (digits.open) setText(part("rows"), currentRows(player.run));
    };
}
