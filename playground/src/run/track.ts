import type { AdaptiveRun, AdaptiveStep } from "../engine/adaptive";
import type { Point, Reading } from "../engine/race";

/** More would slow the drawing, and look no different. */
const MOST_TRAIL_POINTS = 4000;

function between(from: Point, to: Point, share: number): Point {
    return share >= 1 ? to : { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/** What is remembered of one method's particles, or of the true ones. */
export class Track {
    now: Reading[] = [];
    readonly times: number[] = [];
    /** By step: the largest among the particles. */
    readonly errors: number[] = [];
    /** By step: the mean of the particles. */
    readonly energies: number[] = [];
    /** By particle, then by step. */
    readonly trails: Point[][] = [];
    private before: Reading[] = [];

    constructor(private readonly leavesTrails: boolean) {}

    get error(): number {
        return this.errors[this.errors.length - 1];
    }

    get energy(): number {
        return this.energies[this.energies.length - 1];
    }

    record(t: number, readings: Reading[]): void {
        this.times.push(t);
        this.before = this.now.length > 0 ? this.now : readings;
        this.now = readings;
        this.errors.push(readings.reduce((largest, { error }) => Math.max(largest, error), 0));
        this.energies.push(readings.reduce((sum, { energy }) => sum + energy, 0) / readings.length);
        if (this.leavesTrails) readings.forEach((reading, i) => (this.trails[i] ??= []).push(reading));
    }

    /** For a step in which nothing moved, because the method had stopped. */
    hold(): void {
        this.before = this.now;
    }

    /** Where to draw a particle, `blend` of the way through the latest step. No number comes from this. */
    drawnAt(particle: number, blend: number): Point {
        return between(this.before[particle], this.now[particle], blend);
    }

    /** The steps that the drawn particle has passed, and then the particle. */
    drawnTrail(particle: number, blend: number): Point[] {
        const trail = this.trails[particle];
        const stride = Math.ceil(trail.length / MOST_TRAIL_POINTS);
        return [...trail.filter((_, i) => i % stride === 0 && i < trail.length - 1), this.drawnAt(particle, blend)];
    }
}

/** Of a run that was computed whole, and whose steps come to light as the other methods' clock passes them. */
export class AdaptiveTrack extends Track {
    private clock = { from: 0, to: 0 };

    constructor(
        readonly run: AdaptiveRun,
        readonly rtol: number,
    ) {
        super(true);
    }

    get latest(): AdaptiveStep {
        return this.run.steps[this.times.length - 1];
    }

    reveal(t: number): void {
        const { steps } = this.run;
        this.clock = { from: this.clock.to, to: t };
        for (let i = this.times.length; i < steps.length && steps[i].t <= t; i++)
            this.record(steps[i].t, [steps[i].reading]);
    }

    override drawnAt(_: number, blend: number): Point {
        const [passed, t] = this.placeOf(blend);
        const { steps } = this.run;
        const [from, to] = [steps[passed], steps[Math.min(passed + 1, steps.length - 1)]];
        return from === to ? from.reading : between(from.reading, to.reading, (t - from.t) / (to.t - from.t));
    }

    override drawnTrail(particle: number, blend: number): Point[] {
        return [...this.trails[particle].slice(0, this.placeOf(blend)[0] + 1), this.drawnAt(particle, blend)];
    }

    /** The last step before the time that is drawn, and that time. */
    private placeOf(blend: number): [number, number] {
        const t = this.clock.from + blend * (this.clock.to - this.clock.from);
        let passed = this.times.length - 1;
        while (passed > 0 && this.times[passed] > t) passed--;
        return [passed, t];
    }
}
