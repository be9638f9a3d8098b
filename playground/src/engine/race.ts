// The C side's race: several methods stepping through one problem, beside its closed form.
import type { Method } from "./methods";
import { doublesAt, native, textAt, withText } from "./module";
import { readTrace, type Trace } from "./trace";

/** In the order of sb_impact. */
export const IMPACTS = ["locate", "clamp", "reflect"] as const;
export type Impact = (typeof IMPACTS)[number];

/** A problem and its options, exactly as the command line takes them. */
export interface Pose {
    problem: string;
    set: Record<string, number>;
    vary?: Record<string, number[]>;
    impact?: Impact;
    snap?: number;
}

export interface Point {
    x: number;
    y: number;
}

export interface State extends Point {
    vx: number;
    vy: number;
}

export interface Reading extends State {
    error: number;
    energy: number;
}

/** Stands for the true motion where a lane is asked for. */
export const TRUTH = -1;

const DOUBLES_PER_READING = 8;

function check(reason: number): void {
    if (reason) throw new Error(textAt(reason));
}

export class Race {
    private readonly handle: number;

    constructor(pose: Pose, dt: number, methods: readonly Method[] = []) {
        this.handle = native.race_create(dt);
        if (!this.handle) throw new Error("out of memory");
        try {
            for (const [name, value] of Object.entries(pose.set)) this.assign(name, [value]);
            for (const [name, values] of Object.entries(pose.vary ?? {})) this.assign(name, values);
            check(withText(pose.problem, (name) => native.race_pose(this.handle, name)));
            const impact = IMPACTS.indexOf(pose.impact ?? "locate");
            for (const method of methods) check(native.race_enter(this.handle, method.index, impact, pose.snap ?? 0));
        } catch (error) {
            this.destroy();
            throw error;
        }
    }

    destroy(): void {
        native.race_destroy(this.handle);
    }

    step(): void {
        check(native.race_step(this.handle));
    }

    /** Why a lane can step no further, if so. */
    failure(lane: number): string | undefined {
        const reason = native.race_lane_failure(this.handle, lane);
        return reason ? textAt(reason) : undefined;
    }

    read(lane: number): Reading[] {
        const count = native.race_particles(this.handle);
        const row = doublesAt(native.race_read(this.handle, lane), count * DOUBLES_PER_READING);
        const readings: Reading[] = [];
        for (let i = 0; i < row.length; i += DOUBLES_PER_READING) {
            readings.push({
                x: row[i],
                y: row[i + 1],
                vx: row[i + 3],
                vy: row[i + 4],
                error: row[i + 6],
                energy: row[i + 7],
            });
        }
        return readings;
    }

    /** The inside of the step that a lane is about to take. */
    trace(lane: number, particle: number): Trace | undefined {
        const pointer = native.race_trace(this.handle, lane, particle);
        return pointer ? readTrace(pointer) : undefined;
    }

    /** NaN if the force has no such parameter. */
    parameter(particle: number, name: string): number {
        return withText(name, (text) => native.race_parameter(this.handle, particle, text));
    }

    private assign(name: string, values: number[]): void {
        const room = withText(name, (text) => native.race_assign(this.handle, text, values.length));
        if (!room) throw new Error(`no room for ${name}`);
        doublesAt(room, values.length).set(values);
    }
}

/** Each particle's true path, as evenly timed points. */
export function truePaths(pose: Pose, duration: number, samples: number): Reading[][] {
    const race = new Race(pose, duration / Math.max(samples, 1));
    try {
        const paths = race.read(TRUTH).map((start) => [start]);
        for (let i = 0; i < samples; i++) {
            race.step();
            race.read(TRUTH).forEach((reading, particle) => paths[particle].push(reading));
        }
        return paths;
    } finally {
        race.destroy();
    }
}

/** The start state that a problem derives from its settings. */
export function startOf(pose: Pose): State {
    return truePaths(pose, 0, 0)[0][0];
}
