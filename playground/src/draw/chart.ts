// The charts of error and of energy against time, with a line for each method.
import type { Point } from "../engine/race";
import { clamp } from "../numbers";
import type { Lane, Run } from "../run/run";
import { decadeAxis, drawAxes, linearAxis, rangeOf, type Axis } from "./axes";
import { drawMarker } from "./marks";
import { GHOST, type Pen } from "./pen";
import { inset } from "./view";

/** Smaller errors lie along the bottom, so that round-off does not squeeze the rest. */
export const MOST_DECADES = 9;
const MOST_POINTS = 1500;
/** A true energy that changes by less than this share of itself is conserved, and smaller changes are round-off. */
const [CONSERVED, ROUND_OFF] = [1e-8, 1e-13];

interface Chart {
    axis: Axis;
    valuesOf: (lane: Lane) => number[];
    scaled: (value: number) => number;
    firstStep: number;
    truth?: Point[];
}

/** Up to its mishap. */
function shown({ track: { times }, mishap }: Lane, values: number[]): number[] {
    const past = mishap ? times.findIndex((t) => t > mishap.t) : -1;
    return past < 0 ? values : values.slice(0, past);
}

function drawChart(pen: Pen, run: Run, chart: Chart): void {
    const view = drawAxes(pen, linearAxis([0, run.end], 0, run.settings.scene.units.time), chart.axis);
    pen.clipped(inset(view.screen, -6), () => {
        const truth = chart.truth?.map(({ x, y }) => view.toScreen({ x, y: chart.scaled(y) }));
        if (truth) pen.line(truth, { stroke: `${GHOST}55`, width: 6 * pen.zoom });
        for (const lane of run.lanes) {
            const values = shown(lane, chart.valuesOf(lane));
            const last = values.length - 1;
            if (last < chart.firstStep) continue;
            const at = (step: number): Point =>
                view.toScreen({ x: lane.track.times[step], y: chart.scaled(values[step]) });
            const stride = Math.ceil(Math.max(run.lastStep, last) / MOST_POINTS);
            const points = Array.from({ length: Math.ceil(last / stride) }, (_, i) =>
                at(Math.max(i * stride, chart.firstStep)),
            );
            const { colour, dash } = lane.livery;
            pen.line([...points, at(last)], { stroke: colour, width: 1.8 * pen.zoom, dash });
            if (!Number.isNaN(values[last])) drawMarker(pen, lane.livery, at(last), 4.5 * pen.zoom);
        }
    });
}

export function drawErrorChart(pen: Pen, run: Run): void {
    const size = Math.log10(run.size);
    const [smallest, largest] = rangeOf(run.lanes.map((lane) => lane.track.errors.slice(1)));
    const high = Math.ceil(clamp(Math.log10(Math.max(largest, 0)), size - 3, size + 2));
    const low = Math.floor(clamp(Math.log10(smallest), high - MOST_DECADES, high - 3));
    drawChart(pen, run, {
        axis: decadeAxis(low, high),
        valuesOf: (lane) => lane.track.errors,
        scaled: (error) => Math.max(Math.log10(error), low),
        firstStep: 1, // every method starts with no error, which has no logarithm
    });
}

/** Returns true if the true energy is conserved, so that the chart is of the change in it. */
export function drawEnergyChart(pen: Pen, run: Run): boolean {
    const { points, interval } = run.path;
    const energies = points[0].map((_, i) => points.reduce((sum, path) => sum + path[i].energy, 0) / points.length);
    const [trueLow, trueHigh] = rangeOf([energies]);
    const reach = Math.max(Math.abs(trueLow), Math.abs(trueHigh)) || 1;
    const isConserved = Number.isFinite(energies[0]) && trueHigh - trueLow <= CONSERVED * reach;
    const base = isConserved ? energies[0] : 0;

    // The axis fits however small a drift, down to round-off. A runaway method leaves it, or it would flatten the rest.
    const noise = [trueLow - ROUND_OFF * reach, trueHigh + ROUND_OFF * reach];
    const [least, most] = rangeOf([noise, ...run.lanes.map((lane) => lane.track.energies)]);
    drawChart(pen, run, {
        axis: linearAxis([Math.max(least, trueLow - reach) - base, Math.min(most, trueHigh + reach) - base], 0.05),
        valuesOf: (lane) => lane.track.energies,
        scaled: (energy) => energy - base,
        firstStep: 0,
        truth: energies.map((y, i) => ({ x: i * interval, y })),
    });
    return isConserved;
}
