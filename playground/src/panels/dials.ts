// The sliders, and the choices about walls.
import { IMPACTS } from "../engine/race";
import { dtText, readable } from "../numbers";
import type { Player } from "../run/player";
import type { Dial } from "../scenes/scene";
import { byId, element, part, whenChanged, type Refresh } from "./dom";

interface Slider {
    row: HTMLElement;
    refresh: Refresh;
}

function slider(
    { key, label, min, max, step }: Pick<Dial, "key" | "label" | "min" | "max" | "step">,
    current: () => { position: number; text: string },
    move: (position: number) => void,
): Slider {
    const id = `dial-${key}`;
    const input = element("input", { id, type: "range", min: String(min), max: String(max), step: String(step) });
    const shown = element("span");
    input.oninput = () => move(input.valueAsNumber);
    return {
        row: element("div", { className: "dial" }, element("label", { htmlFor: id }, label), shown, input),
        refresh() {
            const { position, text } = current();
            input.valueAsNumber = position;
            input.setAttribute("aria-valuetext", text);
            shown.textContent = text;
        },
    };
}

function dtSlider(player: Player): Slider {
    const stops = player.settings.scene.dtStops;
    return slider(
        { key: "dt", label: "Time step", min: 0, max: stops.length - 1, step: 1 },
        () => ({
            position: stops.findIndex((dt) => dt >= player.settings.dt),
            text: `${dtText(player.settings.dt)} s`,
        }),
        (position) => player.adjust({ dt: stops[position] }),
    );
}

function dialSlider(player: Player, dial: Dial): Slider {
    const current = () => {
        const position = player.settings.dials[dial.key];
        const text = `${readable(position, 4)}${dial.unit === "°" ? "" : " "}${dial.unit}`;
        return { position, text: position === dial.max ? (dial.atMax ?? text) : text };
    };
    return slider(dial, current, (position) => player.adjust({ dials: { [dial.key]: position } }));
}

export function dials(player: Player): Refresh {
    const impact = byId("impact", HTMLSelectElement);
    const snap = byId("snap", HTMLInputElement);
    impact.onchange = () => player.adjust({ impact: IMPACTS.find((name) => name === impact.value) ?? "clamp" });
    snap.onchange = () => player.adjust({ snap: snap.checked });

    let sliders: Slider[] = [];
    const rebuild = whenChanged(
        () => player.settings.scene,
        () => {
            const { scene } = player.settings;
            sliders = [dtSlider(player), ...scene.dials.map((dial) => dialSlider(player, dial))];
            part("dials").replaceChildren(...sliders.map(({ row }) => row));
            part("walls").hidden = !scene.hasBalls;
        },
    );
    return whenChanged(
        () => player.settings,
        () => {
            rebuild();
            for (const { refresh } of sliders) refresh();
            impact.value = player.settings.impact;
            snap.checked = player.settings.snap;
        },
    );
}
