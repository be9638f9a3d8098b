// The C side's race: several methods stepping through one problem, beside its true motion.
import type { Method } from "./methods";
import { check, Mistake } from "./mistake";
import { doublesAt, native, textAt, withRoom, withTexts } from "./module";
import { readTrace, type Trace } from "./trace";
import { CALL_LIMIT, limited, STEP_LIMIT } from "./work";

/** In the order of sb_impact. */
export const IMPACTS = ["locate", "clamp", "reflect"] as const;
export type Impact = (typeof IMPACTS)[number];

/** A problem and its options, exactly as the command line takes them. */
export interface Pose {
    problem: string;
    /** The text of the problem "model". */
    model?: string;
    set: Record<string, number>;
    vary?: Record<string, number[]>;
    impact?: Impact;
    snap?: number;
    stop?: string;
    /** The columns, or t, that a reading has in the place of x, y and energy. */
    shown?: { x: string; y: string; energy: string };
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
    /** NaN once the true motion has ended. */
    error: number;
    energy: number;
}

/** Stands for the true motion where a lane is asked for. */
export const TRUTH = -1;

function assign(race: number, name: string, values: number[]): void {
    const room = withTexts([name], (text) => native.race_assign(race, text, values.length));
    if (!room) throw new Mistake("the page takes at most 64 settings, with names of up to 60 letters", 0, "", name);
    doublesAt(room, values.length).set(values);
}

/** Works out formulas of constants, each of which may use the names before it. A number stands for itself. */
export function computeInOrder(lines: readonly (readonly [name: string, formula: string | number])[]): number[] {
    const race = native.race_create(1, 0);
    const compute = (name: string, formula: string, result: number): number => {
        try {
            check(
                withTexts([formula], (text) => limited(STEP_LIMIT, () => native.race_compute(race, text, result))),
                formula,
            );
        } catch (error) {
            throw error instanceof Mistake ? new Mistake(error.message, 0, "", name) : error;
        }
        return doublesAt(result, 1)[0];
    };
    try {
        return lines.map(([name, formula]) => {
            const value = typeof formula === "number" ? formula : withRoom((result) => compute(name, formula, result));
            if (!Number.isFinite(value)) throw new Mistake("this is not a finite number", 0, name, name);
            assign(race, name, [value]);
            return value;
        });
    } finally {
        native.race_destroy(race);
    }
}

export class Race {
    readonly handle: number;
    /** The names of a row's numbers: the positions, the velocities, the invariants, and then the error. */
    readonly columns: string[] = [];
    readonly lastStep: number;
    step = 0;
    /** The engine has only their addresses, so this keeps them alive. */
    private readonly methods: Method[] = [];
    private readonly places: number[];

    /** The last step is cut to land on `end`. Throws a Mistake. */
    constructor(
        private readonly pose: Pose,
        private readonly dt: number,
        end: number,
    ) {
        const race = (this.handle = native.race_create(dt, end));
        if (!race) throw new Mistake("the page has no room for this run");
        try {
            for (const [name, value] of Object.entries(pose.set)) assign(race, name, [value]);
            for (const [name, values] of Object.entries(pose.vary ?? {})) assign(race, name, values);
            const reason = withTexts([pose.problem, pose.model ?? "", pose.stop ?? ""], (problem, model, stop) =>
                limited(CALL_LIMIT, () => native.race_pose(race, problem, model, stop)),
            );
            check(reason, pose.model, Object.keys(pose.set));
        } catch (error) {
            this.destroy();
            throw error;
        }
        for (let name; (name = native.race_column(race, this.columns.length)); ) this.columns.push(textAt(name));
        const { x, y, energy } = pose.shown ?? { x: "x", y: "y", energy: "energy" };
        this.places = [x, y, "vx", "vy", energy].map((name) => this.columns.indexOf(name));
        this.lastStep = native.race_steps(race);
    }

    get positions(): number {
        return native.race_positions(this.handle);
    }

    get stateSize(): number {
        return native.race_state_size(this.handle);
    }

    /** A model has one while its [exact] solves it. */
    get hasClosedForm(): boolean {
        return native.race_has_closed_form(this.handle) !== 0;
    }

    /** How far a model's true motion has got from its start. */
    get extent(): number {
        return native.race_extent(this.handle);
    }

    destroy(): void {
        native.race_destroy(this.handle);
    }

    /** Has a model's true motion checked as it goes, which gives its error and its extent. */
    checkTruth(): void {
        check(native.race_check_truth(this.handle));
    }

    /** Gives the method's lane, or why it cannot have one. */
    enter(method: Method): number | string {
        const { handle, pose } = this;
        const impact = IMPACTS.indexOf(pose.impact ?? "locate");
        const outcome = limited(STEP_LIMIT, () => {
            if (!native.race_admits(handle, method.pointer))
                return "it has no rule for a variable of first order; use a Runge-Kutta method";
            const reason = native.race_enter(handle, method.pointer, impact, pose.snap ?? 0);
            return reason ? textAt(reason) : this.methods.push(method) - 1;
        });
        return outcome ?? "it needs more work than the page allows";
    }

    advance(): void {
        this.step++;
        // The true motion of a model may take hundreds of steps of its own.
        limited(CALL_LIMIT, () => native.race_step_truth(this.handle));
        this.methods.forEach((_, lane) => limited(STEP_LIMIT, () => native.race_step_lane(this.handle, lane)));
    }

    /** Why a lane can step no further, if so. */
    failure(lane: number): string | undefined {
        const reason = native.race_failure(this.handle, lane);
        return reason ? textAt(reason) : undefined;
    }

    /** So far. That of the true motion is an estimate, and 0 for a closed form. */
    largestError(lane: number): number {
        return native.race_largest_error(this.handle, lane);
    }

    /** Of the force so far, for each particle. */
    evaluations(lane: number): number {
        return native.race_evaluations(this.handle, lane);
    }

    /** For a pose with a stop. Infinite until a method has met it; the true motion's is known from the start. */
    stopTime(lane: number): number {
        return native.race_stop_time(this.handle, lane);
    }

    /** A row for each particle. They are good only until the next call into the module. */
    rows(lane: number): Float64Array[] {
        const [count, size] = [native.race_particles(this.handle), this.columns.length];
        const all = doublesAt(native.race_read(this.handle, lane), count * size);
        return Array.from({ length: count }, (_, i) => all.subarray(i * size, (i + 1) * size));
    }

    readingOf(row: ArrayLike<number>, t: number): Reading {
        const at = (i: number): number => (this.places[i] < 0 ? t : row[this.places[i]]);
        return { x: at(0), y: at(1), vx: at(2), vy: at(3), energy: at(4), error: row[row.length - 1] };
    }

    read(lane: number): Reading[] {
        return this.rows(lane).map((row) => this.readingOf(row, this.step * this.dt));
    }

    /** The inside of the step that a lane is about to take. */
    trace(lane: number, particle: number): Trace | undefined {
        const pointer = limited(STEP_LIMIT, () => native.race_trace(this.handle, lane, particle));
        return pointer ? readTrace(pointer) : undefined;
    }

    /** NaN if the force has no such parameter. */
    parameter(particle: number, name: string): number {
        return withTexts([name], (text) => native.race_parameter(this.handle, particle, text));
    }
}

/** Lends `use` a race. */
export function withRace<Result>(pose: Pose, dt: number, end: number, use: (race: Race) => Result): Result {
    const race = new Race(pose, dt, end);
    try {
        return use(race);
    } finally {
        race.destroy();
    }
}
