// What the engine can say of a method itself: its order, and where it is stable.
import type { Method } from "./methods";
import { doublesAt, native, textAt } from "./module";
import { Race, type Point, type Pose } from "./race";
import { CALL_LIMIT, limited, STEP_LIMIT, type Work } from "./work";

export interface Order {
    /** As `stepbench converge` names it; undefined if the method takes too much work. */
    verdict?: string;
    order: number;
}

export function* measureOrder(method: Method, pose: Pose, end: number): Work<Order> {
    const race = new Race(pose, end, end);
    const study = native.order_create(race.handle, method.pointer);
    try {
        for (
            let verdict;
            study && (verdict = limited(CALL_LIMIT, () => native.order_continue(study))) !== undefined;

        ) {
            if (verdict) return { verdict: textAt(verdict), order: doublesAt(study, 1)[0] };
            yield;
        }
        return { order: NaN };
    } finally {
        if (study) native.order_destroy(study);
        race.destroy();
    }
}

/** By the order conditions, which only a Runge-Kutta method has. */
export function provedOrder(method: Method): number | undefined {
    const order = limited(CALL_LIMIT, () => native.method_proved_order(method.pointer)) ?? -1;
    return order >= 0 ? order : undefined;
}

export function isRungeKutta(method: Method): boolean {
    return native.method_is_runge_kutta(method.pointer) !== 0;
}

/** `z` is h·λ, with the imaginary part as y. Undefined if that takes too much work. */
export function isStable(method: Method, h: number, z: Point): boolean | undefined {
    return limited(STEP_LIMIT, () => native.method_is_stable(method.pointer, h, z.x, z.y) !== 0);
}

/** Of the equations, linearised about the true motion at the race's time. Of a conjugate pair, only the upper one. */
export function eigenvaluesOf(race: Race, particle: number): Point[] | undefined {
    const pointer = limited(CALL_LIMIT, () => native.race_eigenvalues(race.handle, particle));
    if (!pointer) return undefined;
    const parts = doublesAt(pointer, 2 * race.stateSize);
    // A double eigenvalue is split by the square root of the error in the differences.
    const noise = 1e-5 * Math.max(...parts.map(Math.abs));
    const tidy = (part: number): number => (Math.abs(part) <= noise ? 0 : part);
    const found: Point[] = [];
    for (let i = 0; i < parts.length; i += 2) {
        const [x, y] = [tidy(parts[i]), Math.abs(tidy(parts[i + 1]))];
        if (!found.some((other) => Math.hypot(other.x - x, other.y - y) <= noise)) found.push({ x, y });
    }
    return found;
}
