// What the scenes have in common: markers, ghosts, trails and labels.
import type { Point } from "../engine/race";
import type { Lane, Run } from "../run/run";
import { AdaptiveTrack } from "../run/track";
import type { Livery } from "./livery";
import { ALARM, GHOST, INK, type Pen } from "./pen";
import { gap, inset, nearestWithin, type View } from "./view";

const POINTER = new Path2D("M8 0L-6 -7L-3 0L-6 7Z");
const MOST_STEP_DOTS = 160;

export const GHOST_PAINT = { fill: "#ffffff99", stroke: GHOST, width: 1.5 };

export function drawMarker(pen: Pen, { colour, marker }: Livery, at: Point, radius: number): void {
    pen.placed(at, radius, () => {
        pen.shape(new Path2D(marker), { fill: colour, stroke: "#fff", width: Math.min(0.2, 1.5 / radius) });
    });
}

/** If `at` is outside `area`, points to it from the edge. */
export function pointBeyond(pen: Pen, { colour }: Livery, at: Point, area = pen.area): void {
    if (!(gap(at, nearestWithin(at, area)) > 0)) return;
    const edge = nearestWithin(at, inset(area, 14));
    const paint = { fill: colour, stroke: "#fff" };
    pen.placed(edge, pen.zoom, () => pen.shape(POINTER, paint), Math.atan2(at.y - edge.y, at.x - edge.x));
}

/** A line through the steps, with a dot on each while they can be told apart. */
function drawTrail(pen: Pen, { colour, dash }: Livery, points: Point[], steps: number, width: number): void {
    pen.line(points, { stroke: `${colour}cc`, width: width * pen.zoom, dash });
    if (steps <= MOST_STEP_DOTS)
        for (const point of points) pen.circle(point, (pen.narrow ? 1.8 : 2.8) * pen.zoom, { fill: colour });
}

/** A mark on each of the latest steps that go once round the origin. Those of earlier turns would fill the gaps. */
function drawAdaptiveSteps(pen: Pen, view: View, { colour }: Livery, trail: Point[]): void {
    let first = trail.length - 1;
    for (let turned = 0; first > 0 && Math.abs(turned) < 2 * Math.PI; first--) {
        const [from, to] = [trail[first - 1], trail[first]];
        turned += Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
    }
    const points = trail.slice(first > 0 ? first + 1 : 0).map(view.toScreen);
    const radius = pen.zoom * (pen.narrow ? 0.7 : 1) * (points.length > 120 ? 1.8 : 3.4);
    pen.line(points, { stroke: `${colour}99`, width: 1.2 * pen.zoom });
    for (const point of points.slice(0, -1)) pen.circle(point, radius, { fill: colour, stroke: "#fff", width: 0.7 });
}

/** Every method's trail and marker in one picture, with the ghost. */
export function drawOverlaid(pen: Pen, view: View, run: Run, blend: number, trailWidth = 2, area = pen.area): void {
    const size = pen.zoom * (pen.narrow ? 0.7 : 1);
    pen.clipped(area, () => {
        for (const { livery, track } of run.lanes) {
            const trail = track.drawnTrail(0, blend);
            if (track instanceof AdaptiveTrack) drawAdaptiveSteps(pen, view, livery, trail);
            else drawTrail(pen, livery, trail.map(view.toScreen), run.lastStep, trailWidth);
        }
        if (run.hasTruth) pen.circle(view.toScreen(run.truth.drawnAt(0, blend)), 14 * size, GHOST_PAINT);
        run.lanes
            .filter((lane) => !lane.mishap)
            .forEach(({ livery, track }, i) => {
                // Each is a little smaller than the one under it, so that methods which agree all show.
                const at = view.toScreen(track.drawnAt(0, blend));
                drawMarker(pen, livery, at, Math.max(10.5 - 1.1 * i, 6) * size);
                pointBeyond(pen, livery, at, area);
            });
    });
    const place = (row: number): Point => ({
        x: area.x + area.width / 2,
        y: area.y + area.height - (50 + 28 * row) * pen.zoom,
    });
    run.lanes.filter((lane) => lane.mishap).forEach((lane, row) => drawMishap(pen, lane, place(row), true));
}

/** A badge centred on `at`, if the lane has blown up or stopped. */
export function drawMishap(pen: Pen, { name, mishap }: Lane, at: Point, named = false): void {
    if (!mishap) return;
    const text = named ? `${name} ${mishap.label}` : mishap.label;
    const width = pen.widthOf(text, { size: 13, bold: true }) + 16 * pen.zoom;
    const height = 24 * pen.zoom;
    pen.box({ x: at.x - width / 2, y: at.y - height / 2, width, height }, { fill: ALARM }, height / 2);
    pen.text(text, at, { size: 13, bold: true, colour: "#fff" });
}

/** A method's marker and name, from `at` rightwards. */
export function drawName(pen: Pen, { livery, name }: Lane, at: Point, room: number): void {
    drawMarker(pen, livery, { x: at.x + 6 * pen.zoom, y: at.y }, 6 * pen.zoom);
    const type = { colour: INK, size: 13, bold: true, align: "left", maxWidth: room - 18 * pen.zoom } as const;
    pen.text(name, { x: at.x + 18 * pen.zoom, y: at.y }, type);
}
