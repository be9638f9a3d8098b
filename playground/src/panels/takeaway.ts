// What the user can take away: the command, the link, and the numbers in full.
import { commandFor } from "../run/command";
import { writeFragment } from "../run/fragment";
import type { Player } from "../run/player";
import type { Run } from "../run/run";
import { byId, element, part, setText, whenChanged, type Refresh } from "./dom";

/** In the command line's column names. */
function currentRows({ lanes, step, t }: Run): string {
    const rows = lanes
        .filter(({ track }) => track.errors.length > step)
        .flatMap(({ method, track }) =>
            track.now.map(({ x, y, vx, vy, error }, particle) =>
                [method.name, particle, step, t, x, y, vx, vy, error].join(","),
            ),
        );
    return ["method,particle,step,t,x,y,vx,vy,error", ...rows].join("\n");
}

/** Lets lines break after a comma or a space, and not at a hyphen or inside a number. */
function wrappable(command: string): HTMLElement[] {
    return (command.match(/[^ ,]+[ ,]?/g) ?? []).map((piece) => element("span", {}, piece));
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
    part("copy-command").onclick = () => copy(commandFor(player.run), "select the command below");
    part("copy-link").onclick = () => copy(link(), "take it from the address bar");

    const showCommand = whenChanged(
        () => player.settings,
        () => {
            part("command").replaceChildren(...wrappable(commandFor(player.run)));
            setText(part("copied"), "");
        },
    );
    return () => {
        showCommand();
        if (digits.open) setText(part("rows"), currentRows(player.run));
    };
}
