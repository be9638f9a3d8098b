// A chart of one quantity against time, with a line for each method.
import type { Point } from "../engine/race";
import { clamp, multiplesWithin, powerOfTen, readable, roundSpacing } from "../numbers";
import type { Lane, Run } from "../run/run";
import { liveryOf } from "./livery";
import { drawMarker } from "./marks";
import { GHOST, GRID, type Pen } from "./pen";
import { inset, View } from "./view";

/** Smaller errors lie along the bottom, so that round-off does not squeeze the rest. */
const MOST_DECADES = 9;
const MOST_POINTS = 1500;

interface Chart {
    low: number;
    high: number;
    spacing: number;
    label: (value: number) => string;
    valuesOf: (lane: Lane) => number[];
    scaled: (value: number) => number;
    firstStep: number;
    truth?: Point[];
}

function rangeOf(series: number[][]): [number, number] {
    let [low, high] = [Infinity, -Infinity];
    for (const values of series) {
        for (const value of values) {
            if (value < low) low = value;
            if (value > high) high = value;
        }
    }
    return [low, high];
}

function drawChart(pen: Pen, run: Run, chart: Chart): void {
    const { dt } = run.settings;
    const end = run.lastStep * dt;
    const plot = inset(pen.area, 12, 16, 20 * pen.zoom, 50 * pen.zoom);
    const view = new View({ x: 0, y: chart.low, width: end, height: chart.high - chart.low }, plot);

    for (const value of multiplesWithin(chart.low, chart.high, chart.spacing)) {
        const { y } = view.toScreen({ x: 0, y: value });
        pen.line(
            [
                { x: plot.x, y },
                { x: plot.x + plot.width, y },
            ],
            { stroke: GRID },
        );
        pen.text(chart.label(value), { x: plot.x - 8, y }, { align: "right", maxWidth: plot.x - 8 });
    }
    for (const t of multiplesWithin(0, end, roundSpacing(end, plot.width / 55))) {
        pen.text(`${readable(t)} s`, { x: view.toScreen({ x: t, y: 0 }).x, y: pen.area.height - 7 * pen.zoom });
    }

    pen.clipped(inset(plot, -6), () => {
        if (chart.truth) pen.line(chart.truth.map(view.toScreen), { stroke: `${GHOST}55`, width: 6 * pen.zoom });
        for (const lane of run.lanes) {
            const values = chart.valuesOf(lane);
            const last = lane.mishap ? Math.min(lane.mishap.step, values.length - 1) : values.length - 1;
            if (last < chart.firstStep) continue;
            const at = (step: number): Point => view.toScreen({ x: step * dt, y: chart.scaled(values[step]) });
            const stride = Math.ceil(run.lastStep / MOST_POINTS);
            const points = Array.from({ length: Math.ceil(last / stride) }, (_, i) =>
                at(Math.max(i * stride, chart.firstStep)),
            );
            const { colour, dash } = liveryOf(lane.method);
            pen.line([...points, at(last)], { stroke: colour, width: 2 * pen.zoom, dash });
            drawMarker(pen, lane.method, at(last), 4.5 * pen.zoom);
        }
    });
}

export function drawErrorChart(pen: Pen, run: Run): void {
    const size = Math.log10(run.settings.scene.size);
    const [, largest] = rangeOf(run.lanes.map((lane) => lane.track.errors));
    const [smallest] = rangeOf(run.lanes.map((lane) => lane.track.errors.slice(1)));
    const high = Math.ceil(clamp(Math.log10(largest), size - 3, size + 2));
    const low = Math.floor(clamp(Math.log10(smallest), high - MOST_DECADES, high - 3));
    drawChart(pen, run, {
        low,
        high,
        spacing: Math.ceil(((high - low) * 28 * pen.zoom) / pen.area.height),
        label: (decade) => (Math.abs(decade) <= 2 ? readable(10 ** decade) : powerOfTen(decade)),
        valuesOf: (lane) => lane.track.errors,
        scaled: (error) => Math.max(Math.log10(error), low),
        firstStep: 1, // every method starts with no error, which has no logarithm
    });
}

export function drawEnergyChart(pen: Pen, run: Run): void {
    const { paths } = run;
    const energies = paths[0].map((_, i) => paths.reduce((sum, path) => sum + path[i].energy, 0) / paths.length);
    const interval = (run.lastStep * run.settings.dt) / (energies.length - 1);

    // A runaway method leaves the chart, or it would flatten all the others.
    const [trueLow, trueHigh] = rangeOf([energies]);
    const reach = Math.max(Math.abs(trueLow), Math.abs(trueHigh)) || 1;
    const [least, most] = rangeOf([energies, ...run.lanes.map((lane) => lane.track.energies)]);
    const [low, high] = [Math.max(least, trueLow - reach), Math.min(most, trueHigh + reach)];
    const margin = Math.max(0.05 * (high - low), 0.01 * reach);
    drawChart(pen, run, {
        low: low - margin,
        high: high + margin,
        spacing: roundSpacing(high - low + 2 * margin, pen.area.height / (26 * pen.zoom)),
        label: (energy) => readable(energy, 4),
        valuesOf: (lane) => lane.track.energies,
        scaled: (energy) => energy,
        firstStep: 0,
        truth: energies.map((y, i) => ({ x: i * interval, y })),
    });
}
