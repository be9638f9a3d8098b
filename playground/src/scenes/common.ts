import { roundTo } from "../numbers";
import type { Dial } from "./scene";

export const METRES = { length: "m", energy: "J/kg", time: " s" };

export const GRAVITY: Dial = {
    key: "gravity",
    label: "Gravity",
    unit: "m/s²",
    min: 1,
    max: 25,
    step: 0.01,
    initial: 9.81,
};

/** Where the time step's slider can rest. They crowd about 0.4, the default spring's limit. */
// prettier-ignore
const DT_STOPS = [
    1 / 240, 1 / 120, 0.01, 1 / 60, 0.02, 0.025, 1 / 30, 0.04, 0.05, 1 / 15, 0.08, 0.1, 0.125, 0.15, 0.2, 0.25,
    0.3, 0.35, 0.39, 0.4, 0.41, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5,
];

export function dtStops(low: number, high: number): number[] {
    return DT_STOPS.filter((dt) => dt >= low && dt <= high);
}

/** The slowest rebound that still counts, which makes a hop of 2 ms. Under drag a perfectly elastic ball would
 * otherwise hop millions of times, ever lower, before it rests. */
export function restSpeed(gravity: number): number {
    return roundTo(gravity / 1000, 6);
}
