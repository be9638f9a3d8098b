import type { Point } from "../engine/race";
import { clamp } from "../numbers";
import type { Rect } from "./pen";

/** A canvas draws nothing of a line whose end is astronomically far away. */
const FAR = 1e5;

/** Maps a part of the world, with y up, onto a part of the canvas. */
export class View {
    constructor(
        readonly world: Rect,
        readonly screen: Rect,
    ) {}

    /** Shows all of `world` undistorted. `anchor` shares out the spare room: 0 keeps the left or bottom edge. */
    static fitting(world: Rect, screen: Rect, anchor: Point = { x: 0.5, y: 0.5 }): View {
        const scale = Math.min(screen.width / world.width, screen.height / world.height);
        const width = screen.width / scale;
        const height = screen.height / scale;
        const x = world.x - anchor.x * (width - world.width);
        const y = world.y - anchor.y * (height - world.height);
        return new View({ x, y, width, height }, screen);
    }

    readonly toScreen = ({ x, y }: Point): Point => {
        const { world, screen } = this;
        return {
            x: clamp(screen.x + ((x - world.x) / world.width) * screen.width, -FAR, FAR),
            y: clamp(screen.y + (1 - (y - world.y) / world.height) * screen.height, -FAR, FAR),
        };
    };

    toWorld({ x, y }: Point): Point {
        const { world, screen } = this;
        return {
            x: world.x + ((x - screen.x) / screen.width) * world.width,
            y: world.y + (1 - (y - screen.y) / screen.height) * world.height,
        };
    }
}

export function boundsOf(points: readonly Point[]): Rect {
    const xs = points.map((point) => point.x);
    const ys = points.map((point) => point.y);
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function inset(rect: Rect, top: number, right = top, bottom = top, left = right): Rect {
    return { x: rect.x + left, y: rect.y + top, width: rect.width - left - right, height: rect.height - top - bottom };
}

export function nearestWithin({ x, y }: Point, rect: Rect): Point {
    return { x: clamp(x, rect.x, rect.x + rect.width), y: clamp(y, rect.y, rect.y + rect.height) };
}

export function gap(one: Point, other: Point): number {
    return Math.hypot(one.x - other.x, one.y - other.y);
}

/** Cell `index` of `rect` cut into columns and rows. */
export function cellOf(rect: Rect, index: number, columns: number, rows: number): Rect {
    const [width, height] = [rect.width / columns, rect.height / rows];
    return { x: rect.x + (index % columns) * width, y: rect.y + Math.floor(index / columns) * height, width, height };
}
