// Error against force evaluations: a run's methods again, at other steps and tolerances.
import { adaptiveRun } from "../engine/adaptive";
import { Race, TRUTH } from "../engine/race";
import { workDone, type Work } from "../engine/work";
import type { Lane, Run } from "./run";
import { AdaptiveTrack } from "./track";

/** Multiples of the run's step. The cheap ones come first, and each of the rest costs as much as all before it. */
const FACTORS = [1, 2, 4, 8, 16, 1 / 2, 1 / 4, 1 / 8, 1 / 16];
/** The error is seen only at the steps. A run of fewer may see none of the motion, and be on the ground at each. */
const FEWEST_STEPS = 12;
/** In units of engine/work.ts: a run past the first is given up, and no step under a half is begun past the second. */
const [MOST_WORK, AMPLE_WORK] = [600e6, 30e6];

export interface CostPoint {
    evaluations: number;
    /** The largest of the run. */
    error: number;
    /** The step or the tolerance. */
    coarseness: number;
    /** Whether that is the one on show. */
    isCurrent: boolean;
}

export interface Costs {
    /** The time that the runs cover. */
    end: number;
    size: number;
    /** Smaller errors cannot be told from that of the true motion. */
    uncertainty: number;
    /** From the coarsest, which finding a bounce may keep from being the cheapest. */
    curves: { lane: Lane; points: CostPoint[] }[];
}

/** Counts a study's own work, without that of the frames between its turns. */
class Tally {
    spent = 0;

    of<Result>(call: () => Result): Result {
        const before = workDone();
        const result = call();
        this.spent += workDone() - before;
        return result;
    }
}

function* addFixedStep(run: Run, costs: Costs, factor: number, tally: Tally): Work<void> {
    const race = new Race(run.pose, factor * run.settings.dt, costs.end);
    try {
        const entered = costs.curves
            .filter(({ lane }) => lane.place !== undefined)
            .map(({ lane, points }) => ({ place: race.enter(lane.method), points }));
        while (race.step < race.lastStep && !race.failure(TRUTH)) {
            if (tally.spent > MOST_WORK) return;
            tally.of(() => race.advance());
            yield;
        }
        if (race.failure(TRUTH)) return;
        for (const { place, points } of entered) {
            if (typeof place === "string" || race.failure(place)) continue;
            const error = race.largestError(place);
            if (error <= run.blowUp)
                points.push({
                    evaluations: race.evaluations(place),
                    error,
                    coarseness: factor,
                    isCurrent: factor === 1,
                });
        }
    } finally {
        race.destroy();
    }
}

function* addTolerances(run: Run, lane: Lane, track: AdaptiveTrack, points: CostPoint[]): Work<void> {
    const others = run.settings.scene.adaptive?.(run.settings)?.others ?? [];
    for (const rtol of new Set([track.rtol, ...others])) {
        const isCurrent = rtol === track.rtol;
        const { steps, evaluations, failure } = isCurrent
            ? track.run
            : adaptiveRun(run.pose, lane.method, rtol, run.end);
        const error = steps.reduce((largest, { reading }) => Math.max(largest, reading.error), 0);
        if (!failure && error <= run.blowUp) points.push({ evaluations, error, coarseness: rtol, isCurrent });
        yield;
    }
}

/** The run must be prepared. */
export function* measureCosts(run: Run): Work<Costs> {
    // Short of where the true path ends, since just before that it is too rough to measure small errors by.
    const { dt } = run.settings;
    const end = run.path.end ? Math.floor((0.75 * run.path.end.t) / dt) * dt : run.end;
    const curves = run.lanes.map((lane) => ({ lane, points: [] as CostPoint[] }));
    const costs = { end, size: run.size, uncertainty: run.path.uncertaintyAt(end), curves };
    const tally = new Tally();
    for (const factor of FACTORS) {
        const isWanted = factor > 1 ? FEWEST_STEPS * factor * dt <= end : factor >= 1 / 2 || tally.spent < AMPLE_WORK;
        if (isWanted && factor * dt <= end) yield* addFixedStep(run, costs, factor, tally);
    }
    for (const { lane, points } of curves) {
        if (lane.track instanceof AdaptiveTrack) yield* addTolerances(run, lane, lane.track, points);
        points.sort((one, other) => other.coarseness - one.coarseness);
    }
    return costs;
}
