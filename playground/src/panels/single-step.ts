// The working of a single step: each method's equations, with their numbers.
import type { Trace } from "../engine/trace";
import { dtText, readable } from "../numbers";
import type { Player } from "../run/player";
import type { Lane, Run, TracedStep } from "../run/run";
import { working, type Line } from "../run/working";
import { byId, element, markerIcon, part, whenChanged, type Refresh } from "./dom";

function phaseText(x: number, v: number, mark = ""): string {
    return `x${mark} = ${readable(x, 5)}, v${mark} = ${readable(v, 5)}`;
}

function remark(text: string): HTMLElement {
    return element("p", { className: "remark" }, text);
}

function equation({ formula, filled, result }: Line): HTMLElement {
    const line = element("p", {}, formula);
    if (filled) line.append(" = ", element("span", { className: "filled" }, filled));
    if (result) line.append(" =\u00a0", element("b", {}, result));
    return line;
}

function explanation(run: Run, lane: Lane, trace: Trace, { t, particle }: TracedStep, axis: number): HTMLElement[] {
    const lines = working(lane.method.update, trace, axis, t, run.settings.dt);
    const [x, v] = [trace.after.x[axis], trace.after.v[axis]];
    const shown = [remark(`From ${phaseText(trace.before.x[axis], trace.before.v[axis])}`), ...lines.map(equation)];
    if (!lines.some((line) => line.result)) {
        const forces = trace.evaluations.map(({ a }) => readable(a[axis], 5));
        shown.push(remark(`The force gave ${forces.join(", ")}. So ${phaseText(x, v, "′")}.`));
    }

    const now = lane.track.now[particle];
    const [realX, realV] = axis === 0 ? [now.x, now.vx] : [now.y, now.vy];
    if (Math.abs(realX - x) + Math.abs(realV - v) > 1e-9 * (1 + Math.abs(x) + Math.abs(v))) {
        const cause = run.pose.snap ? "Whole pixels and the walls make" : "The wall makes";
        shown.push(remark(`${cause} that ${phaseText(realX, realV, "′")}.`));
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
            `Step ${run.step}${subject}, from t = ${readable(traced.t, 5)} with h = ${dtText(dt)}`;
        const cards = run.lanes.map((lane, i) => {
            const trace = lane.mishap?.label === "stopped" ? undefined : traced.traces[i];
            const body = trace
                ? explanation(run, lane, trace, traced, Number(axis.value))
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
