// The table that chooses the methods, serves as the legend, and shows each one's error and energy.
import { usualLivery, type Livery } from "../draw/livery";
import { builtInMethods, CORE_METHODS, inOrder, OWN, type Method } from "../engine/methods";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import type { Lane, Run } from "../run/run";
import { MAX_METHODS } from "../run/settings";
import { AdaptiveTrack } from "../run/track";
import { element, markerIcon, part, setText, whenChanged, type Refresh } from "./dom";

/** As many digits as keep the columns narrow. */
function brief(value: number, digits: number): string {
    const size = Math.abs(value);
    return readable(value, size >= 1e-3 && size < 1e6 ? digits : 2, true);
}

function cellsOf(run: Run, { mishap, track }: Lane): [string, string] {
    if (mishap)
        return [
            mishap.label,
            mishap.label === "left out" ? "" : `at ${readable(mishap.t)}${run.settings.scene.units.time}`,
        ];
    // An error below the uncertainty of the true motion is not known.
    const uncertainty = run.path.uncertaintyAt(run.t);
    const bound =
        track.error < uncertainty
            ? `<${readable(10 ** Math.ceil(Math.log10(2 * uncertainty))).replace("1×", "")}`
            : undefined;
    return [run.hasTruth ? (bound ?? brief(track.error, 3)) : "unknown", brief(track.energy, 4)];
}

class Row {
    readonly box = element("input", { type: "checkbox" });
    readonly row: HTMLElement;
    private readonly label = element("label");
    private readonly cells = [element("td"), element("td")];
    private shown = "";

    constructor(onchange: (checked: boolean) => void) {
        this.box.onchange = () => onchange(this.box.checked);
        this.label.append(this.box);
        this.row = element("tr", {}, element("th", { scope: "row" }, this.label), ...this.cells);
    }

    show(run: Run, method: Method, lane?: Lane): void {
        this.name(lane?.name ?? method.name, lane?.livery ?? usualLivery(method), method.summary);
        this.row.title = lane?.mishap?.reason ?? "";
        this.box.checked = lane !== undefined;
        this.row.className = lane ? (lane.mishap ? "mishap" : "") : "absent";
        (lane ? cellsOf(run, lane) : ["", ""]).forEach((text, i) => setText(this.cells[i], text));
    }

    private name(name: string, livery: Livery, summary: string): void {
        this.label.title = summary;
        if (this.shown === (this.shown = name + livery.colour + livery.marker)) return;
        while (this.box.nextSibling) this.box.nextSibling.remove();
        this.label.append(markerIcon(livery), element("span", {}, name));
    }
}

export function standings(player: Player, redraw: () => void): Refresh {
    const rows = [...builtInMethods().map(({ id }) => id), OWN].map((id) => {
        const enter = (checked: boolean): void => {
            const others = player.settings.methods.filter((other) => other !== id);
            player.adjust({ methods: inOrder(checked ? [...others, id] : others) });
        };
        return { id, row: new Row(enter) };
    });
    const adaptiveRow = new Row(() => player.adjust({ dials: { rtol: 0 } }));
    part("standings").append(...rows.map(({ row }) => row.row), adaptiveRow.row);
    const more = part("more-methods");
    let showsAll = false;
    more.onclick = () => {
        showsAll = !showsAll;
        more.setAttribute("aria-expanded", String(showsAll));
        redraw();
    };

    const mishaps = () => player.run.lanes.flatMap(({ name, mishap }) => (mishap ? { name, ...mishap } : []));
    // The table and the picture show a blow-up already. More lines would push the time step's slider from under the
    // hand that is raising it.
    const sentence = ({ name, label, reason }: ReturnType<typeof mishaps>[number]): HTMLElement =>
        element("p", { className: label === "blew up" ? "unseen" : "" }, `${name} ${label}: ${reason}.`);
    const announce = whenChanged(
        () => String(mishaps().map(({ name, label, reason }) => [name, label, reason])),
        () => part("announcer").replaceChildren(...mishaps().map(sentence)),
    );

    return () => {
        const { run, settings } = player;
        const adaptive = run.lanes.find(({ track }) => track instanceof AdaptiveTrack);
        const listed = [...(settings.scene.system ? settings.scene.methods : CORE_METHODS), ...settings.methods, OWN];
        for (const { id, row } of rows) {
            const method = id === OWN ? settings.own?.method : builtInMethods().find((each) => each.id === id);
            const lane = run.lanes.find((each) => each.method === method && each !== adaptive);
            row.row.hidden = !method || !(showsAll || listed.includes(id));
            row.box.disabled = settings.methods.length === (lane ? 1 : MAX_METHODS);
            if (method) row.show(run, method, lane);
        }
        adaptiveRow.row.hidden = !adaptive;
        if (adaptive) adaptiveRow.show(run, adaptive.method, adaptive);
        setText(more, showsAll ? `Show fewer (up to ${MAX_METHODS} can race)` : `Show all ${rows.length - 1} methods`);
        setText(part("energy-heading"), run.pose.shown?.energy ?? "energy");
        setText(part("true-name"), run.race.hasClosedForm ? "true motion" : "tight adaptive run");
        setText(part("true-energy"), run.hasTruth ? brief(run.truth.energy, 4) : "ended");
        announce();
    };
}
