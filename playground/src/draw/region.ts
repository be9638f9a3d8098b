// A method's stability region, with a scene's h·λ in it.
import type { Method } from "../engine/methods";
import type { Point } from "../engine/race";
import { isStable } from "../engine/theory";
import { workDone, type Work } from "../engine/work";
import { drawAxes, linearAxis } from "./axes";
import { ALARM, INK, MUTED, type Pen, type Rect } from "./pen";
import { nearestWithin } from "./view";

/** In units of engine/work.ts. */
const MOST_WORK = 600e6;

/** One of them lies on the imaginary axis. */
const COLUMNS = 200;

export interface Region {
    /** Symmetric about the real axis. */
    window: Rect;
    cell: number;
    /** From the real axis up. Each row lists its stable stretches. */
    rows: [from: number, to: number][][];
}

export interface Mark extends Point {
    /** Undefined where the region says nothing of it. */
    inside?: boolean;
}

/** Undefined if the method takes too much work. */
export function* findRegion(method: Method, h: number): Work<Region | undefined> {
    const reachesFar = isStable(method, h, { x: -4.5, y: 0 }) && !isStable(method, h, { x: -20, y: 0 });
    const scale = reachesFar ? 2 : 1;
    const window = { x: -6.5 * scale, y: -3.5 * scale, width: 10 * scale, height: 7 * scale };
    const cell = window.width / COLUMNS;
    const rows: Region["rows"] = [];
    for (let spent = 0; rows.length * cell <= -window.y; ) {
        const row: Region["rows"][number] = [];
        for (let column = 0, wasStable = false; column <= COLUMNS; column++) {
            const before = workDone();
            const x = (column + Math.round(window.x / cell)) * cell;
            const stable = isStable(method, h, { x, y: rows.length * cell });
            if (stable === undefined || (spent += workDone() - before) > MOST_WORK) return undefined;
            if (stable && !wasStable) row.push([x, x]);
            if (stable) row[row.length - 1][1] = x;
            wasStable = stable;
            yield;
        }
        rows.push(row);
    }
    return { window, cell, rows };
}

export function drawRegion(pen: Pen, { window, cell, rows }: Region, colour: string, marks: Mark[]): void {
    const across = linearAxis([window.x, window.x + window.width]);
    const view = drawAxes(pen, across, linearAxis([window.y, -window.y], 0, "i"));
    const shape = new Path2D();
    rows.forEach((row, i) => {
        for (const [from, to] of row) {
            for (const y of new Set([i * cell, -i * cell])) {
                const corner = view.toScreen({ x: from - cell / 2, y: y + cell / 2 });
                const opposite = view.toScreen({ x: to + cell / 2, y: y - cell / 2 });
                shape.rect(corner.x, corner.y, opposite.x - corner.x, opposite.y - corner.y);
            }
        }
    });
    const axis = (from: Point, to: Point): void =>
        pen.segment(view.toScreen(from), view.toScreen(to), { stroke: `${MUTED}66` });
    axis({ x: window.x, y: 0 }, { x: window.x + window.width, y: 0 });
    axis({ x: 0, y: window.y }, { x: 0, y: -window.y });
    pen.clipped(view.screen, () => pen.shape(shape, { fill: `${colour}66` }));

    for (const { x, y, inside } of marks) {
        const fill = inside === undefined ? "#fff" : inside ? INK : ALARM;
        for (const point of [
            { x, y },
            { x, y: -y },
        ]) {
            const at = nearestWithin(view.toScreen(point), view.screen);
            pen.circle(at, 4 * pen.zoom, { fill, stroke: inside === undefined ? INK : "#fff" });
        }
    }
}
