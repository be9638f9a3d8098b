// Keeps the page responsive. Work is counted in basic blocks of C, of which a million take a few milliseconds. A call
// into the engine has a limit, and a frame makes no more calls once its allowance is spent.
import { native, OutOfWork } from "./module";

/** For one step of one method. */
export const STEP_LIMIT = 5e6;
/** For what cannot be cut into steps: reading a text, an adaptive run, or one run of an order's ladder. */
export const CALL_LIMIT = 60e6;
/** For the run on show. With it, a default run is computed again within one frame. */
export const RUN_ALLOWANCE = 30e6;
/** For the studies beside it, which must leave the motion smooth. */
export const STUDY_ALLOWANCE = 2e6;

let frameStart = 0;

export function workDone(): number {
    return native.work_done();
}

export function beginFrame(): void {
    frameStart = workDone();
}

export function isWithin(allowance: number): boolean {
    return workDone() - frameStart < allowance;
}

/** Gives undefined if the call had to be stopped. Calls of this do not nest. */
export function limited<Result>(limit: number, call: () => Result): Result | undefined {
    const stack = native.__stack_pointer.value;
    native.work_allow(limit);
    try {
        return call();
    } catch (error) {
        native.__stack_pointer.value = stack;
        if (error instanceof OutOfWork) return undefined;
        throw error;
    } finally {
        native.work_allow(0);
    }
}

/** Long work, which yields wherever it may wait for the next frame. */
export type Work<Result> = Generator<void, Result>;

export class Task<Result> {
    done = false;
    result?: Result;

    constructor(private readonly work: Work<Result | undefined>) {}

    /** True once it is done. */
    proceed(allowance: number): boolean {
        while (!this.done && isWithin(allowance)) {
            const next = this.work.next();
            if (next.done) [this.done, this.result] = [true, next.value];
        }
        return this.done;
    }

    /** Lets the work free what it holds. */
    cancel(): void {
        this.work.return(undefined);
    }
}
