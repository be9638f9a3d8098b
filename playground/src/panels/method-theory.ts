// What the page finds out about the student's method: its order, and where it is stable.
import { usualLivery } from "../draw/livery";
import { Pen } from "../draw/pen";
import { drawRegion, findRegion, type Mark, type Region } from "../draw/region";
import type { Method } from "../engine/methods";
import type { Point, Pose } from "../engine/race";
import { eigenvaluesOf, isRungeKutta, isStable, measureOrder, provedOrder, type Order } from "../engine/theory";
import { STUDY_ALLOWANCE, Task, type Work } from "../engine/work";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import { byId, part, setText, type Refresh } from "./dom";

/** Smooth problems, since a bounce or a parachute would hide the order. Many methods lose some of it on the second. */
const PROBLEMS: { name: string; pose: Pose; end: number }[] = [
    { name: "On an orbit", pose: { problem: "orbit", set: { ecc: 0.3 } }, end: 2 * Math.PI },
    { name: "On a damped, driven spring", pose: { problem: "spring", set: { c: 0.3, f: 1, omega: 1.5 } }, end: 10 },
];

const VERDICTS: Partial<Record<string, string>> = {
    exact: "exact",
    "wrong-limit": "none, as it converges to the wrong motion",
    diverges: "none, as shorter steps make it worse",
    unstable: "none, as it blows up at every step",
};

function orderText({ verdict, order }: Order): string {
    if (!verdict) return "more work than the page allows";
    return verdict === "converges" ? order.toFixed(1) : (VERDICTS[verdict] ?? "its errors show no clear order");
}

function* describeOrder(method: Method): Work<string> {
    const sentences = [];
    for (const { name, pose, end } of PROBLEMS)
        sentences.push(`${name}: ${orderText(yield* measureOrder(method, pose, end))}.`);
    yield;
    const proved = provedOrder(method);
    if (proved !== undefined) sentences.push(`By the order conditions: ${proved}.`);
    return sentences.join(" ");
}

function complexText({ x, y }: Point): string {
    return y === 0 ? readable(x) : `${x === 0 ? "±" : `${readable(x)} ± `}${readable(y)}i`;
}

function marksOf(player: Player, method: Method): Mark[] | undefined {
    const { run, settings } = player;
    const found = run.hasTruth ? eigenvaluesOf(run.race, player.focus) : undefined;
    // Off the real axis the region is that of a spring. On it, unless the method is Runge-Kutta, it is that of drag
    // alone, which has one eigenvalue that is 0 and one that is not.
    const isDrag = found?.length === 2 && found.some(({ x, y }) => x === 0 && y === 0);
    return found?.map((value) => {
        const z = { x: settings.dt * value.x, y: settings.dt * value.y };
        const applies = z.x <= 0 && (z.y > 0 || (z.x < 0 && (isDrag || isRungeKutta(method))));
        return { ...z, inside: applies ? isStable(method, settings.dt, z) : undefined };
    });
}

/** Of the mark that matters most. */
function marksText(marks: Mark[] | undefined): string {
    if (!marks) return "The scene has no eigenvalues here.";
    const rank = ({ inside }: Mark): number => (inside === undefined ? 0 : inside ? 1 : 2);
    const [mark] = [...marks].sort((a, b) => rank(b) - rank(a) || Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y));
    const verdict = [", of which the region says nothing", " is inside", " is outside"][rank(mark)];
    return `This scene's h·λ = ${complexText(mark)}${verdict}.`;
}

export function methodTheory(player: Player, redraw: () => void): Refresh {
    const canvas = byId("region", HTMLCanvasElement);
    let order: { method: Method; task: Task<string> } | undefined;
    let region: { method: Method; h: number; task: Task<Region> } | undefined;
    let drawn: Region | undefined;

    return () => {
        const method = player.settings.own?.method;
        if (!method) return;
        // Only a method that is not Runge-Kutta can depend on h other than through h·λ.
        const h = isRungeKutta(method) ? 1 : player.settings.dt;
        if (order?.method !== method) {
            order?.task.cancel();
            order = { method, task: new Task(describeOrder(method)) };
        }
        if (region?.method !== method || region.h !== h) region = { method, h, task: new Task(findRegion(method, h)) };
        const isDone = order.task.proceed(STUDY_ALLOWANCE) && region.task.proceed(STUDY_ALLOWANCE);
        if (isDone) drawn = region.task.result;
        else redraw();

        setText(part("order"), order.task.result ?? "Measuring…");
        canvas.setAttribute("aria-busy", String(!isDone));
        const [pen, marks] = [new Pen(canvas), marksOf(player, method)];
        if (drawn) drawRegion(pen, drawn, usualLivery(method).colour, marks ?? []);
        setText(
            part("region-verdict"),
            isDone && !drawn ? "It needs more work than the page allows." : marksText(marks),
        );
        const meaning = isRungeKutta(method)
            ? "Where it is shaded, a step does not magnify a motion whose rate is λ."
            : "Where it is shaded, the method stays bounded on a spring whose rates are λ, or on the real axis under drag alone.";
        setText(part("region-meaning"), meaning);
    };
}
