// The working of a single step: the force law, and each method's equations with their numbers.
import type { Tableau, Trace } from "../engine/trace";
import { dtText } from "../numbers";
import type { Player } from "../run/player";
import type { Lane, Run } from "../run/run";
import { AXES, figure, formulaAlong, working, type Line } from "../run/working";
import { byId, element, markerIcon, part, whenChanged, type Refresh } from "./dom";

function phaseText(x: number, v: number, axis: number): string {
    return `${AXES[axis]} = ${figure(x)}, v = ${figure(v)}`;
}

function remark(text: string): HTMLElement {
    return element("p", { className: "remark" }, text);
}

function equation({ formula, filled, result, note }: Line): HTMLElement {
    const line = element("p", {}, formula);
    if (filled) line.append(" = ", element("span", { className: "filled" }, filled));
    if (result) line.append(" =\u00a0", element("b", {}, result));
    if (note) line.append(element("span", { className: "note" }, ` (${note})`));
    return line;
}

/** A vector such as g has a parameter for each axis, such as gy. */
function forceLaw(run: Run, particle: number, axis: number): string {
    const { formula, note } = run.settings.scene.law;
    const parameter = (name: string): number => run.parameter(particle, name);
    const values = [...new Set(formula.match(/[a-z]\w*/g))].flatMap((name) => {
        const value = [parameter(name), parameter(name + AXES[axis])].find((found) => !Number.isNaN(found));
        return value === undefined ? [] : `${name} = ${figure(value)}`;
    });
    const law = formulaAlong(`f(t, x, v) = ${formula}`, axis);
    return `The force law is ${law}, with ${values.join(", ")}. ${note?.(run.settings) ?? ""}`.trim();
}

function butcherTable({ a, b, c }: Tableau): HTMLElement {
    const row = (node: string, weights: number[]): HTMLElement =>
        element("tr", {}, element("th", {}, node), ...weights.map((weight) => element("td", {}, figure(weight))));
    const rows = [...a.map((weights, i) => row(figure(c[i]), weights)), row("", b)];
    return element("table", { ariaLabel: "Butcher tableau" }, ...rows);
}

function explanation(run: Run, lane: Lane, trace: Trace, particle: number, axis: number): HTMLElement[] {
    const [x, v] = [trace.after.x[axis], trace.after.v[axis]];
    const shown = [
        remark(`From ${phaseText(trace.before.x[axis], trace.before.v[axis], axis)}`),
        ...working(trace.parts, axis).map(equation),
    ];
    if (trace.tableau)
        shown.push(butcherTable(trace.tableau), remark("Newton's method solves for this tableau's stages."));
    shown.push(remark(`To ${phaseText(x, v, axis)}`));

    const now = lane.track.now[particle];
    const [realX, realV] = axis === 0 ? [now.x, now.vx] : [now.y, now.vy];
    if (Math.abs(realX - x) + Math.abs(realV - v) > 1e-9 * (1 + Math.abs(x) + Math.abs(v))) {
        const wall = run.settings.scene.hasBalls ? "The box makes" : "The ground makes";
        const cause = run.pose.snap ? "Whole pixels and the box make" : wall;
        shown.push(remark(`${cause} that ${phaseText(realX, realV, axis)}.`));
    }
    return shown;
}

export function singleStep(player: Player): Refresh {
    const axis = byId("axis", HTMLSelectElement);
    const show = (): void => {
        const { run, traced } = player;
        part("working").hidden = !traced;
        if (!traced) return;
        const { scene, dt } = run.settings;
        const subject = scene.particleName ? ` of ${scene.particleName(traced.particle)}` : "";
        part("working-title").textContent =
            `Step ${run.step}${subject}, from t = ${figure(traced.t)} with h = ${dtText(dt)}`;
        part("working-law").textContent = forceLaw(run, traced.particle, Number(axis.value));
        const cards = run.lanes.map((lane, i) => {
            const trace = lane.mishap?.label === "stopped" ? undefined : traced.traces[i];
            const body = trace
                ? explanation(run, lane, trace, traced.particle, Number(axis.value))
                : [remark(`No step: ${lane.mishap?.reason ?? "its equation has no solution"}.`)];
            return element("article", {}, element("h3", {}, markerIcon(lane.method), lane.method.name), ...body);
        });
        part("working-cards").replaceChildren(...cards);
    };
    axis.onchange = show;

    const chooseAxis = whenChanged(
        () => player.settings.scene,
        () => (axis.value = String(player.settings.scene.axis)),
    );
    const update = whenChanged(() => player.traced, show);
    return () => {
        chooseAxis();
        update();
    };
}
