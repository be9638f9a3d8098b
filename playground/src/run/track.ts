import type { Point, Reading } from "../engine/race";

/** What is remembered of one method's particles, or of the true ones. */
export class Track {
    now: Reading[] = [];
    /** By step: the largest among the particles. */
    readonly errors: number[] = [];
    /** By step: the mean of the particles. */
    readonly energies: number[] = [];
    /** By particle, then by step. */
    readonly trails: Point[][] = [];
    private before: Reading[] = [];

    constructor(private readonly leavesTrails: boolean) {}

    record(readings: Reading[]): void {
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
        const from = this.before[particle];
        const to = this.now[particle];
        return blend >= 1 ? to : { x: from.x + blend * (to.x - from.x), y: from.y + blend * (to.y - from.y) };
    }

    /** The steps that the drawn particle has passed, and then the particle. */
    drawnTrail(particle: number, blend: number): Point[] {
        return [...this.trails[particle].slice(0, -1), this.drawnAt(particle, blend)];
    }
}
