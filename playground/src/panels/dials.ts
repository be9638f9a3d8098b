// The sliders and menus of a scene, and the choices about walls.
import { IMPACTS } from "../engine/race";
import { dtText, powerOfTen, readable } from "../numbers";
import type { Player } from "../run/player";
import type { Choice, Dial } from "../scenes/scene";
import { byId, element, part, whenChanged, type Refresh } from "./dom";
import { slider, type Slider } from "./slider";

function dtSlider(player: Player): Slider {
    const { dtStops: stops, units } = player.settings.scene;
    return slider(
        { id: "dial-dt", label: "Time step", min: 0, max: stops.length - 1, step: 1 },
        () => ({
            position: stops.findIndex((dt) => dt >= player.settings.dt),
            text: dtText(player.settings.dt) + units.time,
        }),
        (position) => player.adjust({ dt: stops[position] }),
    );
}

function dialSlider(player: Player, dial: Dial): Slider {
    const { key, stops } = dial;
    const id = `dial-${key}`;
    const value = (): number => player.settings.dials[key];
    const set = (to: number): void => player.adjust({ dials: { [key]: to } });
    if (stops) {
        const text = (): string => (value() > 0 ? powerOfTen(Math.round(Math.log10(value()))) : "off");
        return slider(
            { ...dial, id, min: 0, max: stops.length - 1 },
            () => ({ position: stops.indexOf(value()), text: text() }),
            (position) => set(stops[position]),
        );
    }
    const current = () => {
        const text = `${readable(value(), 4)}${dial.unit === "°" ? "" : " "}${dial.unit}`.trim();
        return { position: value(), text: value() === dial.max ? (dial.atMax ?? text) : text };
    };
    return slider({ ...dial, id }, current, set);
}

function menu(player: Player, { key, label, options }: Choice): Slider {
    const id = `choice-${key}`;
    const select = element("select", { id }, ...options.map((option) => element("option", {}, option)));
    select.onchange = () => player.adjust({ choices: { [key]: select.value } });
    return {
        row: element("div", { className: "choice" }, element("label", { htmlFor: id }, label), select),
        refresh: () => (select.value = player.settings.choices[key]),
    };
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
            const menus = (scene.choices ?? []).map((choice) => menu(player, choice));
            part("dials").replaceChildren(...sliders.map(({ row }) => row));
            part("choices").replaceChildren(...menus.map(({ row }) => row));
            sliders.push(...menus);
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
