// What the scenes have in common: markers, ghosts, trails and labels.
import type { Method } from "../engine/methods";
import type { Point } from "../engine/race";
import type { Lane, Run } from "../run/run";
import { liveryOf } from "./livery";
import { ALARM, GHOST, INK, type Pen } from "./pen";
import { gap, inset, nearestWithin, type View } from "./view";

const POINTER = new Path2D("M8 0L-6 -7L-3 0L-6 7Z");
const MOST_STEP_DOTS = 160;

export const GHOST_PAINT = { fill: "#ffffff99", stroke: GHOST, width: 1.5 };

export function drawMarker(pen: Pen, method: Method, at: Point, radius: number): void {
    const { colour, marker } = liveryOf(method);
    pen.placed(at, radius, () => {
        pen.shape(new Path2D(marker), { fill: colour, stroke: "#fff", width: Math.min(0.2, 1.5 / radius) });
    });
}

/** If `at` is outside `area`, points to it from the edge. */
export function pointBeyond(pen: Pen, method: Method, at: Point, area = pen.area): void {
    if (!(gap(at, nearestWithin(at, area)) > 0)) return;
    const edge = nearestWithin(at, inset(area, 14));
    const paint = { fill: liveryOf(method).colour, stroke: "#fff" };
    pen.placed(edge, pen.zoom, () => pen.shape(POINTER, paint), Math.atan2(at.y - edge.y, at.x - edge.x));
}

/** A line through the steps, with a dot on each while they can be told apart. */
export function drawTrail(pen: Pen, method: Method, points: Point[], steps: number, width = 2): void {
    const { colour, dash } = liveryOf(method);
    pen.line(points, { stroke: `${colour}cc`, width: width * pen.zoom, dash });
    if (steps <= MOST_STEP_DOTS)
        for (const point of points) pen.circle(point, (pen.narrow ? 1.8 : 2.8) * pen.zoom, { fill: colour });
}

/** Every method's trail and marker in one picture, with the ghost. */
export function drawOverlaid(pen: Pen, view: View, run: Run, blend: number, trailWidth = 2): void {
    const size = pen.zoom * (pen.narrow ? 0.7 : 1);
    const racing = run.lanes.filter((lane) => !lane.mishap);
    for (const { method, track } of run.lanes) {
        drawTrail(pen, method, track.drawnTrail(0, blend).map(view.toScreen), run.lastStep, trailWidth);
    }
    pen.circle(view.toScreen(run.truth.drawnAt(0, blend)), 14 * size, GHOST_PAINT);
    racing.forEach(({ method, track }, i) => {
        // Each is a little smaller than the one under it, so that methods which agree all show.
        const at = view.toScreen(track.drawnAt(0, blend));
        drawMarker(pen, method, at, (10.5 - 1.1 * i) * size);
        pointBeyond(pen, method, at);
    });
    run.lanes
        .filter((lane) => lane.mishap)
        .forEach((lane, row) => drawMishap(pen, lane, { x: pen.area.width / 2, y: (22 + 30 * row) * pen.zoom }, true));
}

/** A badge centred on `at`, if the lane has blown up or stopped. */
export function drawMishap(pen: Pen, { method, mishap }: Lane, at: Point, named = false): void {
    if (!mishap) return;
    const text = named ? `${method.name} ${mishap.label}` : mishap.label;
    const width = pen.text(text, at, { size: 13, bold: true }) + 16 * pen.zoom;
    const height = 24 * pen.zoom;
    pen.box({ x: at.x - width / 2, y: at.y - height / 2, width, height }, { fill: ALARM }, height / 2);
    pen.text(text, at, { size: 13, bold: true, colour: "#fff" });
}

/** A method's marker and name, from `at` rightwards. */
export function drawName(pen: Pen, method: Method, at: Point, room: number): void {
    drawMarker(pen, method, { x: at.x + 6 * pen.zoom, y: at.y }, 6 * pen.zoom);
    const type = { colour: INK, size: 13, bold: true, align: "left", maxWidth: room - 18 * pen.zoom } as const;
    pen.text(method.name, { x: at.x + 18 * pen.zoom, y: at.y }, type);
}
