// Reads what engine/adaptive_run.c recorded.
import type { Method } from "./methods";
import { doublesAt, native, textAt } from "./module";
import { withRace, type Pose, type Reading } from "./race";
import { CALL_LIMIT, limited } from "./work";

export interface AdaptiveStep {
    t: number;
    /** So far. */
    rejected: number;
    row: number[];
    reading: Reading;
}

export interface AdaptiveRun {
    /** The first is the start. */
    steps: AdaptiveStep[];
    evaluations: number;
    /** Why it did not reach the end. */
    failure?: string;
}

export function adaptiveRun(pose: Pose, method: Method, rtol: number, end: number): AdaptiveRun {
    return withRace(pose, end, end, (race) => {
        const reason = limited(CALL_LIMIT, () => native.race_adapt(race.handle, method.pointer, rtol));
        const record = native.race_adaptive_steps();
        const [count, evaluations] = doublesAt(record, 2);
        const size = 2 + race.columns.length;
        const numbers = doublesAt(record, 2 + count * size).subarray(2);
        const steps = Array.from({ length: count }, (_, i) => {
            const [t, rejected, ...row] = numbers.subarray(i * size, (i + 1) * size);
            return { t, rejected, row, reading: race.readingOf(row, t) };
        });
        const stopped = reason === undefined ? "the run needs more work than the page allows" : undefined;
        return { steps, evaluations, failure: reason ? textAt(reason) : stopped };
    });
}
