// The charts of error and of energy against time, with a line for each method.
import type { Point } from "../engine/race";
import { clamp, readable } from "../numbers";
import type { Lane, Run } from "../run/run";
import { decadeAxis, drawAxes, linearAxis, rangeOf, type Axis } from "./axes";
import { drawMarker } from "./marks";
import { GHOST, type Pen } from "./pen";
import { inset, type View } from "./view";

/** Smaller errors lie along the bottom, so that round-off does not squeeze the rest. */
export const MOST_DECADES = 9;
const MOST_POINTS = 1500;
/** A true energy that changes by less than this share of itself is conserved, and smaller changes are round-off. */
const [CONSERVED, ROUND_OFF] = [1e-8, 1e-13];

interface Curves {
    valuesOf: (lane: Lane) => number[];
    scaled: (value: number) => number;
    firstStep: number;
}

interface Chart extends Curves {
    axis: Axis;
    truth?: Point[];
}

/** Up to its mishap. */
function shown({ track: { times }, mishap }: Lane, values: number[]): number[] {
    const past = mishap ? times.findIndex((t) => t > mishap.t) : -1;
    return past < 0 ? values : values.slice(0, past);
}

function timeAxis({ end, settings }: Run): Axis {
    return linearAxis([0, end], 0, settings.scene.units.time);
}

function drawLane(pen: Pen, view: View, run: Run, lane: Lane, { valuesOf, scaled, firstStep }: Curves): void {
    const values = shown(lane, valuesOf(lane));
    const last = values.length - 1;
    if (last < firstStep) return;
    const at = (step: number): Point => view.toScreen({ x: lane.track.times[step], y: scaled(values[step]) });
    const stride = Math.ceil(Math.max(run.lastStep, last) / MOST_POINTS);
    const points = Array.from({ length: Math.ceil(last / stride) }, (_, i) => at(Math.max(i * stride, firstStep)));
    const { colour, dash } = lane.livery;
    pen.line([...points, at(last)], { stroke: colour, width: 1.8 * pen.zoom, dash });
    if (!Number.isNaN(values[last])) drawMarker(pen, lane.livery, at(last), 4.5 * pen.zoom);
}

function drawChart(pen: Pen, run: Run, chart: Chart): void {
    const view = drawAxes(pen, timeAxis(run), chart.axis);
    pen.clipped(inset(view.screen, -6), () => {
        const truth = chart.truth?.map(({ x, y }) => view.toScreen({ x, y: chart.scaled(y) }));
        if (truth) pen.line(truth, { stroke: `${GHOST}55`, width: 6 * pen.zoom });
        for (const lane of run.lanes) drawLane(pen, view, run, lane, chart);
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

/** A strip for each method, labelled with its largest change. So a drift shows beside one a million times as large. */
function drawSeparately(pen: Pen, run: Run, start: number, roundOff: number): void {
    const strips = run.lanes.map((lane) => {
        const [low, high] = rangeOf([[0], shown(lane, lane.track.energies).map((energy) => energy - start)]);
        const largest = high > -low ? `+${readable(high, 2)}` : readable(low, 2);
        return { lane, low: Math.min(low, -roundOff), high: Math.max(high, roundOff), largest };
    });
    const rows = {
        low: 0,
        high: strips.length,
        ticks: () => strips.map(({ largest }, i) => ({ at: strips.length - i - 0.5, label: largest })),
        labelWidth: pen.widthOf("−8.8×10⁻¹⁸"),
    };
    const view = drawAxes(pen, timeAxis(run), rows);
    strips.forEach(({ lane, low, high }, i) => {
        const level = (change: number): number => strips.length - i - 0.9 + (0.8 * (change - low)) / (high - low);
        const [from, to] = [0, run.end].map((x) => view.toScreen({ x, y: level(0) }));
        pen.segment(from, to, { stroke: `${GHOST}55`, width: 2 * pen.zoom });
        drawLane(pen, view, run, lane, {
            valuesOf: ({ track }) => track.energies,
            scaled: (energy) => level(energy - start),
            firstStep: 0,
        });
    });
}

/** Returns what it has drawn. Only where the true energy is conserved is that a change since the start. */
export function drawEnergyChart(pen: Pen, run: Run): "energy" | "change" | "changes" {
    const { points, interval } = run.path;
    const energies = points[0].map((_, i) => points.reduce((sum, path) => sum + path[i].energy, 0) / points.length);
    const [trueLow, trueHigh] = rangeOf([energies]);
    const reach = Math.max(Math.abs(trueLow), Math.abs(trueHigh)) || 1;
    const isConserved = Number.isFinite(energies[0]) && trueHigh - trueLow <= CONSERVED * reach;
    const base = isConserved ? energies[0] : 0;
    if (isConserved && run.settings.choices.energy === "separate") {
        drawSeparately(pen, run, base, ROUND_OFF * reach);
        return "changes";
    }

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
    return isConserved ? "change" : "energy";
}
