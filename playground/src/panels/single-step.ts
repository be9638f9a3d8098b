// The working of a single step: the force law, and each method's equations with their numbers.
import type { Tableau, Trace } from "../engine/trace";
import { dtText } from "../numbers";
import type { Player } from "../run/player";
import type { Lane, Run } from "../run/run";
import { AdaptiveTrack } from "../run/track";
import { figure, formulaAlong, working, type Line } from "../run/working";
import type { Scene } from "../scenes/scene";
import { byId, element, markerIcon, part, whenChanged, withWholeNumbers, type Refresh } from "./dom";

/** The engine works a step for a particle's three axes, and so for a system of no more variables. */
const MOST_VARIABLES = 3;

/** One variable of the motion. */
interface Component {
    label: string;
    /** What the lines call the position. A variable of first order has none, and is the method's v. */
    position?: string;
}

function componentsOf({ system }: Scene): Component[] {
    if (!system)
        return [
            { label: "horizontal", position: "x" },
            { label: "vertical", position: "y" },
        ];
    const { state, positions } = system;
    return [
        ...state.slice(0, positions).map((label) => ({ label, position: "x" })),
        ...state.slice(2 * positions).map((label) => ({ label })),
    ];
}

function phaseText(x: number, v: number, { position }: Component): string {
    return `${position ? `${position} = ${figure(x)}, ` : ""}v = ${figure(v)}`;
}

function remark(text: string): HTMLElement {
    return element("p", { className: "remark" }, ...withWholeNumbers(text));
}

function equation({ formula, filled, result, note }: Line): HTMLElement {
    const line = element("p", {}, ...withWholeNumbers(formula));
    if (filled) line.append(" = ", element("span", { className: "filled" }, ...withWholeNumbers(filled)));
    if (result) line.append(" =\u00a0", element("b", { className: "whole" }, result));
    if (note) line.append(element("span", { className: "note" }, ` (${note})`));
    return line;
}

function systemLaw({ settings: { scene } }: Run, { label, position }: Component): string {
    const meaning = position
        ? `In the methods' lines, x stands for your ${label}, v for ${label}', and f for ${label}''.`
        : `In the methods' lines, v stands for your ${label}, and f for ${label}'. Ignore their x: an equation of first order has no position.`;
    const isWorked = componentsOf(scene).length <= MOST_VARIABLES;
    return `The equations are ${scene.system?.equations.join(";  ") ?? ""}. ${isWorked ? meaning : ""}`;
}

/** A vector such as g has a parameter for each axis, such as gy. */
function forceLaw(run: Run, particle: number, component: Component): string {
    const { law } = run.settings.scene;
    if (!law) return systemLaw(run, component);
    const { position = "x" } = component;
    const parameter = (name: string): number => run.race.parameter(particle, name);
    const values = [...new Set(law.formula.match(/[a-z]\w*/g))].flatMap((name) => {
        const value = [parameter(name), parameter(name + position)].find((found) => !Number.isNaN(found));
        return value === undefined ? [] : `${name}\u00a0=\u00a0${figure(value)}`;
    });
    const formula = formulaAlong(`f(t, x, v) = ${law.formula}`, position);
    return `The force law is ${formula}, with ${values.join(", ")}. ${law.note?.(run.settings) ?? ""}`.trim();
}

function butcherTable({ a, b, c }: Tableau): HTMLElement {
    const cells = (weights: number[]): HTMLElement[] => weights.map((weight) => element("td", {}, figure(weight)));
    const rows = [...a.map((weights, i) => cells([c[i], ...weights])), [element("td"), ...cells(b)]].map((row) =>
        element("tr", {}, ...row),
    );
    return element("table", { ariaLabel: "Butcher tableau" }, ...rows);
}

function explanation(run: Run, place: number, trace: Trace, particle: number, axis: number): HTMLElement[] {
    const { scene } = run.settings;
    const component = componentsOf(scene)[axis];
    const [x, v] = [trace.after.x[axis], trace.after.v[axis]];
    const shown = [
        remark(`From ${phaseText(trace.before.x[axis], trace.before.v[axis], component)}`),
        ...working(trace.parts, axis, component.position ?? "x").map(equation),
    ];
    if (trace.tableau)
        shown.push(butcherTable(trace.tableau), remark("Newton's method solves for this tableau's stages."));
    shown.push(remark(`To ${phaseText(x, v, component)}`));

    const { positions } = run.race;
    const row = run.race.rows(place)[particle];
    const [realX, realV] = [axis < positions ? row[axis] : x, row[positions + axis]];
    if (Math.abs(realX - x) + Math.abs(realV - v) > 1e-9 * (1 + Math.abs(x) + Math.abs(v))) {
        const wall = scene.hasBalls ? "The box makes" : scene.system ? "A wall makes" : "The ground makes";
        const cause = run.pose.snap ? "Whole pixels and the box make" : wall;
        shown.push(remark(`${cause} that ${phaseText(realX, realV, component)}.`));
    }
    return shown;
}

function whyNoLines({ settings }: Run, { track, mishap }: Lane): string {
    if (track instanceof AdaptiveTrack) return "It takes steps of its own, which the picture marks.";
    if (mishap && mishap.label !== "blew up") return `No step: ${mishap.reason}.`;
    return componentsOf(settings.scene).length > MOST_VARIABLES
        ? `The lines are shown for a system of up to ${MOST_VARIABLES} variables.`
        : "The page could not work this step out.";
}

export function singleStep(player: Player): Refresh {
    const menu = byId("axis", HTMLSelectElement);
    const show = (): void => {
        const { run, traced } = player;
        part("working").hidden = !traced;
        if (!traced) return;
        const { scene, dt } = run.settings;
        const axis = menu.selectedIndex;
        const subject = scene.particleName ? ` of ${scene.particleName(traced.particle)}` : "";
        part("working-title").textContent =
            `Step ${run.step}${subject}, from t = ${figure(traced.t)} with h = ${dtText(dt)}`;
        const law = forceLaw(run, traced.particle, componentsOf(scene)[axis]);
        part("working-law").replaceChildren(...withWholeNumbers(law));
        const cards = run.lanes.map((lane, i) => {
            const trace = lane.mishap?.label === "stopped" ? undefined : traced.traces[i];
            const body =
                trace && lane.place !== undefined
                    ? explanation(run, lane.place, trace, traced.particle, axis)
                    : [remark(whyNoLines(run, lane))];
            // A wide tableau scrolls, which the keyboard must be able to do too.
            const scrolling = trace?.tableau ? { tabIndex: 0 } : {};
            return element("article", scrolling, element("h3", {}, markerIcon(lane.livery), lane.name), ...body);
        });
        part("working-cards").replaceChildren(...cards);
    };
    menu.onchange = show;

    const chooseAxis = whenChanged(
        () => player.settings.scene,
        () => {
            const { scene } = player.settings;
            menu.replaceChildren(...componentsOf(scene).map(({ label }) => element("option", {}, label)));
            menu.selectedIndex = scene.axis;
        },
    );
    const update = whenChanged(() => player.traced, show);
    return () => {
        chooseAxis();
        update();
    };
}
