// The axes of a chart, with their ticks and grid.
import { multiplesWithin, powerOfTen, readable, roundSpacing } from "../numbers";
import { GRID, type Pen, type Rect } from "./pen";
import { inset, View } from "./view";

export interface Axis {
    low: number;
    high: number;
    /** At most about so many. */
    ticks(count: number): { at: number; label: string }[];
    /** Room to keep for labels that change, so that the plot holds still. Such labels name rows, and have no grid. */
    labelWidth?: number;
}

/** Of the values that are finite. */
export function rangeOf(series: Iterable<readonly number[]>): [number, number] {
    let [low, high] = [Infinity, -Infinity];
    for (const values of series) {
        for (const value of values) {
            if (value < low && value > -Infinity) low = value;
            if (value > high && value < Infinity) high = value;
        }
    }
    return [low, high];
}

/** `margin` is a share of the range. One too narrow or too wide for a double to divide is replaced. */
export function linearAxis([least, most]: [number, number], margin = 0, unit = ""): Axis {
    const reach = Math.max(Math.abs(least), Math.abs(most));
    if (!(reach > 1e-290 && reach < 1e290)) return linearAxis([-1, 1], margin, unit);
    const room = most - least > 1e-9 * reach ? margin * (most - least) : 1e-3 * reach;
    const [low, high] = [least - room, most + room];
    const ticks = (count: number) => {
        const spacing = roundSpacing(high - low, count);
        const digits = Math.max(3, Math.ceil(Math.log10(reach / spacing)) + 1);
        return multiplesWithin(low, high, spacing).map((at) => ({
            at,
            label: readable(at, digits) + (at === 0 ? "" : unit),
        }));
    };
    return { low, high, ticks };
}

function decadeText(decade: number): string {
    return Math.abs(decade) <= 2 ? readable(10 ** decade) : powerOfTen(decade);
}

/** For logarithms. */
export function decadeAxis(low: number, high: number): Axis {
    const ticks = (count: number) =>
        multiplesWithin(low, high, Math.ceil((high - low) / count)).map((at) => ({ at, label: decadeText(at) }));
    return { low, high, ticks };
}

/** Returns the view of the plot between the axes. */
export function drawAxes(pen: Pen, across: Axis, up: Axis, area: Rect = pen.area): View {
    const [top, bottom] = [10, 20 * pen.zoom];
    const levels = up.ticks(Math.max(2, (area.height - top - bottom) / (area.height > 260 ? 48 : 21) / pen.zoom));
    const left = 10 + Math.max(up.labelWidth ?? 24 * pen.zoom, ...levels.map(({ label }) => pen.widthOf(label)));
    const plot = inset(area, top, 14, bottom, left);
    const view = new View(
        { x: across.low, y: up.low, width: across.high - across.low, height: up.high - up.low },
        plot,
    );

    for (const { at, label } of levels) {
        const { y } = view.toScreen({ x: 0, y: at });
        if (!up.labelWidth) pen.segment({ x: plot.x, y }, { x: plot.x + plot.width, y }, { stroke: GRID });
        pen.text(label, { x: plot.x - 7, y }, { align: "right" });
    }
    let free = -Infinity;
    for (const { at, label } of across.ticks(Math.max(2, plot.width / 42 / pen.zoom))) {
        const [{ x }, half] = [view.toScreen({ x: at, y: 0 }), pen.widthOf(label) / 2];
        pen.segment({ x, y: plot.y }, { x, y: plot.y + plot.height }, { stroke: GRID });
        if (x - half < free || x + half > pen.area.width) continue;
        pen.text(label, { x, y: area.y + area.height - 7 * pen.zoom });
        free = x + half + 6;
    }
    return view;
}
