// The box that the balls' centres move in, measured in a game's pixels.
import type { State } from "../engine/race";
import { clamp, roundTo } from "../numbers";

export const BOX = { x: 0, y: 0, width: 200, height: 150 };
export const BALL_COUNT = 20;
export const BALL_RADIUS = 5;
export const TOP_SPEED = 2000;

/** A slanting row. The velocities follow no simple pattern, or the balls would bunch up. */
export const FIRST_BALLS: readonly State[] = Array.from({ length: BALL_COUNT }, (_, i) => ({
    x: 5 + 10 * i,
    y: 64 + 4 * i,
    vx: ((i * i * 37 + i * 11) % 101) - 50,
    vy: ((i * i * 23 + i * 41) % 83) - 31,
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
