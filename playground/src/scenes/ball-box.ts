// The box that the balls' centres move in, measured in a game's pixels.
import type { State } from "../engine/race";
import { clamp, roundTo } from "../numbers";

export const BOX = { x: 0, y: 0, width: 200, height: 150 };
export const BALL_COUNT = 20;
export const BALL_RADIUS = 5;
export const TOP_SPEED = 2000;

/** A slanting row, fanning out. */
export const FIRST_BALLS: readonly State[] = Array.from({ length: BALL_COUNT }, (_, i) => ({
    x: 5 + 10 * i,
    y: 45 + 4 * i,
    vx: 10 * ((i * 7) % 11) - 45,
    vy: 10 * ((i * 3) % 7) - 30,
}));

/** A ball as the start of a new run: inside the box, and in digits few enough for a link. */
export function asStart({ x, y, vx, vy }: State): State {
    const tidy = (value: number, low: number, high: number): number => roundTo(clamp(value || 0, low, high), 1);
    return {
        x: tidy(x, 0, BOX.width),
        y: tidy(y, 0, BOX.height),
        vx: tidy(vx, -TOP_SPEED, TOP_SPEED),
        vy: tidy(vy, -TOP_SPEED, TOP_SPEED),
    };
}
