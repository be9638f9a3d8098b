// Reads what engine/trace.c recorded of one step.
import { doublesAt } from "./module";

type Vector = number[];

export interface Phase {
    x: Vector;
    v: Vector;
}

export interface Evaluation extends Phase {
    t: number;
    a: Vector;
    undamped: Vector;
    damping: number;
}

export interface Trace {
    before: Phase;
    /** In free flight: before any wall or rounding. */
    after: Phase;
    /** The acceleration kept from the step before, by a method that keeps one. */
    carried: Vector;
    evaluationCount: number;
    /** The first few. */
    evaluations: Evaluation[];
}

const MAX_EVALUATIONS = 8;

export function readTrace(pointer: number): Trace {
    let cursor = pointer;
    const take = (count: number): number[] => {
        const values = Array.from(doublesAt(cursor, count));
        cursor += count * Float64Array.BYTES_PER_ELEMENT;
        return values;
    };
    const phase = (): Phase => ({ x: take(3), v: take(3) });
    const evaluation = (): Evaluation => ({
        t: take(1)[0],
        ...phase(),
        a: take(3),
        undamped: take(3),
        damping: take(1)[0],
    });

    const head = { before: phase(), after: phase(), carried: take(3), evaluationCount: take(1)[0] };
    return {
        ...head,
        evaluations: Array.from({ length: Math.min(head.evaluationCount, MAX_EVALUATIONS) }, evaluation),
    };
}
