// The table that chooses the methods, serves as the legend, and shows each one's error and energy.
import { allMethods, CORE_METHODS, methodsNamed, type Method } from "../engine/methods";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import { MAX_METHODS } from "../run/settings";
import { element, markerIcon, part, setText, type Refresh } from "./dom";

function setEntered(player: Player, name: string, entered: boolean): void {
    const others = player.settings.methods.filter((other) => other !== name);
    player.adjust({ methods: methodsNamed(entered ? [...others, name] : others).map((method) => method.name) });
}

function methodRow(player: Player, method: Method): { row: HTMLElement; refresh: Refresh } {
    const box = element("input", { type: "checkbox", onchange: () => setEntered(player, method.name, box.checked) });
    const label = element("label", { title: method.summary }, box, markerIcon(method), method.name);
    const [error, energy] = [element("td"), element("td")];
    const row = element("tr", {}, element("th", { scope: "row" }, label), error, energy);

    const refresh = (): void => {
        const { lanes, step, settings } = player.run;
        const lane = lanes.find((candidate) => candidate.method === method);
        box.checked = lane !== undefined;
        box.disabled = lanes.length === (lane ? 1 : MAX_METHODS);
        row.className = lane ? (lane.mishap ? "mishap" : "") : "absent";
        row.title = lane?.mishap?.reason ?? "";
        if (lane?.mishap) {
            setText(error, lane.mishap.label);
            setText(energy, `at ${readable(lane.mishap.step * settings.dt)} s`);
        } else {
            setText(error, lane ? readable(lane.track.errors[step], lane.track.errors[step] < 1e-3 ? 2 : 3, true) : "");
            setText(energy, lane ? readable(lane.track.energies[step], 4, true) : "");
        }
    };
    return { row, refresh };
}

export function standings(player: Player, redraw: () => void): Refresh {
    const rows = allMethods().map((method) => ({ method, ...methodRow(player, method) }));
    part("standings").append(...rows.map(({ row }) => row));
    const more = part("more-methods");
    let showsAll = false;
    more.onclick = () => {
        showsAll = !showsAll;
        more.setAttribute("aria-expanded", String(showsAll));
        redraw();
    };

    return () => {
        const { lanes, truth, step, settings } = player.run;
        const listed = [...CORE_METHODS, ...settings.methods];
        for (const { method, row } of rows) row.hidden = !showsAll && !listed.includes(method.name);
        setText(more, showsAll ? `Show fewer (up to ${MAX_METHODS} can race)` : `Show all ${rows.length} methods`);
        for (const { refresh } of rows) refresh();
        setText(part("true-energy"), readable(truth.energies[step], 4, true));
        const mishaps = lanes.flatMap(({ method, mishap }) => (mishap ? [`${method.name} ${mishap.label}.`] : []));
        setText(part("announcer"), mishaps.join(" "));
    };
}
