// The chart of error against force evaluations.
import { clamp } from "../numbers";
import type { Costs } from "../run/cost";
import { decadeAxis, drawAxes, rangeOf } from "./axes";
import { MOST_DECADES } from "./chart";
import { drawMarker } from "./marks";
import type { Pen } from "./pen";
import { inset } from "./view";

export function drawCostChart(pen: Pen, { curves, uncertainty }: Costs): void {
    // A method that never asks for the force has no place on a scale of logarithms.
    const plotted = curves.map(({ lane, points }) => ({
        livery: lane.livery,
        points: points
            .filter(({ evaluations }) => evaluations > 0)
            .map(({ evaluations, error, isCurrent }) => ({
                x: Math.log10(evaluations),
                y: Math.log10(Math.max(error, uncertainty, 1e-300)),
                isCurrent,
            })),
    }));
    const all = plotted.flatMap(({ points }) => points);
    if (all.length === 0) {
        pen.text("No run could be measured.", { x: pen.area.width / 2, y: pen.area.height / 2 });
        return;
    }
    const [[left, right], [least, most]] = [rangeOf([all.map(({ x }) => x)]), rangeOf([all.map(({ y }) => y)])];
    const high = Math.ceil(Math.max(most, -16));
    const low = Math.floor(clamp(least, high - MOST_DECADES - 3, high - 2));
    const view = drawAxes(pen, decadeAxis(Math.min(left - 0.1, Math.floor(right)), right + 0.1), decadeAxis(low, high));

    pen.clipped(inset(view.screen, -8), () => {
        const place = ({ x, y }: { x: number; y: number }) => view.toScreen({ x, y: Math.max(y, low) });
        for (const { livery, points } of plotted) {
            pen.line(points.map(place), { stroke: livery.colour, width: 1.5 * pen.zoom, dash: livery.dash });
            for (const point of points) pen.circle(place(point), 1.8 * pen.zoom, { fill: livery.colour });
        }
        for (const { livery, points } of plotted)
            for (const point of points) if (point.isCurrent) drawMarker(pen, livery, place(point), 6 * pen.zoom);
    });
}
