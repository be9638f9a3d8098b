// The true motion of a whole run, more finely than its steps.
import { Race, TRUTH, type Pose, type Reading } from "../engine/race";
import type { Work } from "../engine/work";

export class TruePath {
    /** By particle, at even times. */
    readonly points: Reading[][] = [];
    readonly interval: number;
    /** Where a path with no closed form can no longer be trusted. */
    end?: { t: number; reason: string };
    /** How far a model gets from its start. */
    extent = 0;
    private readonly uncertainties: number[] = [];

    constructor(
        private readonly pose: Pose,
        private readonly duration: number,
        samples: number,
    ) {
        this.interval = duration / samples;
    }

    /** An estimate of its largest error up to a time. It is 0 for a closed form. */
    uncertaintyAt(t: number): number {
        return this.uncertainties[Math.min(Math.ceil(t / this.interval), this.uncertainties.length - 1)];
    }

    /** The start is there after the first yield. */
    *compute(): Work<void> {
        const race = new Race(this.pose, this.interval, this.duration);
        try {
            race.checkTruth();
            for (;;) {
                race.read(TRUTH).forEach((reading, particle) => (this.points[particle] ??= []).push(reading));
                this.uncertainties.push(race.largestError(TRUTH));
                this.extent = race.extent;
                if (race.step === race.lastStep) return;
                yield;
                race.advance();
                const reason = race.failure(TRUTH);
                if (reason) {
                    this.end = { t: (race.step - 1) * this.interval, reason };
                    return;
                }
            }
        } finally {
            race.destroy();
        }
    }
}
