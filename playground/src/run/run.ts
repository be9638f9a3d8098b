// One run of fixed settings from t = 0, and its history.
import { ADAPTIVE_LIVERY, liveriesOf, type Livery } from "../draw/livery";
import { adaptiveRun } from "../engine/adaptive";
import { findMethod, type Method } from "../engine/methods";
import { Race, TRUTH, type Pose } from "../engine/race";
import type { Trace } from "../engine/trace";
import { isWithin, RUN_ALLOWANCE, Task } from "../engine/work";
import { methodsOf, type Settings } from "./settings";
import { AdaptiveTrack, Track } from "./track";
import { TruePath } from "./true-path";

/** A method has blown up when its error is this many times the size of the scene. */
const BLOW_UP_FACTOR = 100;
const PATH_SAMPLES = 1500;

export interface Lane {
    method: Method;
    name: string;
    livery: Livery;
    track: Track;
    /** Its lane in the race, which an adaptive method has not, nor one that is left out. */
    place?: number;
    /** Set for good when the method blows up or cannot go on. */
    mishap?: { label: "blew up" | "stopped" | "left out"; t: number; reason: string };
}

/** Where a shot first comes down. */
export interface Landing {
    t: number;
    x: number;
}

export interface TracedStep {
    t: number;
    particle: number;
    /** By lane. */
    traces: (Trace | undefined)[];
}

export class Run {
    readonly pose: Pose;
    readonly race: Race;
    readonly duration: number;
    /** The time of the last step, which may be a little past the scene's duration. */
    readonly end: number;
    readonly lanes: Lane[];
    readonly truth = new Track(false);
    readonly path: TruePath;
    /** By lane, with the true motion's under `undefined`. */
    readonly landings = new Map<Lane | undefined, Landing>();
    private readonly preparation: Task<void>;
    /** The same methods with no ground, each of which stops where it lands. */
    private readonly flight?: Race;

    /** Throws a Mistake if the engine refuses the settings. */
    constructor(readonly settings: Settings) {
        const { scene, dt } = settings;
        this.pose = scene.pose(settings);
        this.duration = scene.duration(settings);
        this.end = Math.ceil(this.duration / dt - 1e-9) * dt;
        this.race = new Race(this.pose, dt, this.end);
        this.flight = scene.flight && new Race(scene.flight(settings), dt, this.end);

        this.path = new TruePath(this.pose, this.end, PATH_SAMPLES);
        const computing = this.path.compute();
        computing.next();
        this.preparation = new Task(computing);

        const methods = methodsOf(settings);
        const liveries = liveriesOf(methods);
        this.lanes = methods.map((method, i) => this.enter(method, liveries[i]));
        const adaptive = scene.adaptive?.(settings);
        const method = adaptive && findMethod(adaptive.method);
        if (method) {
            const track = new AdaptiveTrack(adaptiveRun(this.pose, method, adaptive.rtol, this.end), adaptive.rtol);
            this.lanes.push({ method, name: `${method.name}, adaptive`, livery: ADAPTIVE_LIVERY, track });
        }
        this.record();
    }

    get step(): number {
        return this.race.step;
    }

    get lastStep(): number {
        return this.race.lastStep;
    }

    get t(): number {
        return this.step * this.settings.dt;
    }

    get finished(): boolean {
        return this.step >= this.lastStep;
    }

    /** Whether the true path is complete. */
    get prepared(): boolean {
        return this.preparation.done;
    }

    get hasTruth(): boolean {
        return !this.path.end || this.t <= this.path.end.t;
    }

    /** A typical distance, which errors are judged against. */
    get size(): number {
        return this.settings.scene.size ?? (this.path.extent || 1);
    }

    get blowUp(): number {
        return BLOW_UP_FACTOR * this.size;
    }

    destroy(): void {
        this.preparation.cancel();
        this.race.destroy();
        this.flight?.destroy();
    }

    /** Goes as far toward that step as this frame allows. True if it is there. */
    advanceTo(step: number): boolean {
        if (!this.preparation.proceed(RUN_ALLOWANCE)) return false;
        const goal = Math.min(step, this.lastStep);
        while (this.step < goal && isWithin(RUN_ALLOWANCE)) this.advance();
        return this.step >= goal;
    }

    /** Takes one step, and tells how each method computed it for one particle. */
    traceStep(particle: number): TracedStep {
        const traces = this.lanes.map(({ place }) => (place === undefined ? place : this.race.trace(place, particle)));
        const traced = { t: this.t, particle, traces };
        this.advance();
        return traced;
    }

    private enter(method: Method, livery: Livery): Lane {
        const lane: Lane = { method, name: method.name, livery, track: new Track(!this.settings.scene.hasBalls) };
        const place = this.race.enter(method);
        if (typeof place === "number") {
            this.flight?.enter(method);
            return { ...lane, place };
        }
        lane.track.record(0, this.race.read(TRUTH));
        return { ...lane, mishap: { label: "left out", t: 0, reason: place } };
    }

    private advance(): void {
        this.race.advance();
        this.flight?.advance();
        this.record();
    }

    private record(): void {
        // At its own steps a model's true motion may fail a little sooner than the path was.
        const reason = this.race.failure(TRUTH);
        if (reason && this.hasTruth) this.path.end = { t: this.t - this.settings.dt, reason };
        if (this.hasTruth) this.truth.record(this.t, this.race.read(TRUTH));
        else this.truth.hold();
        this.noteLanding(undefined, TRUTH);

        for (const lane of this.lanes) {
            const { track, place } = lane;
            if (track instanceof AdaptiveTrack) this.reveal(lane, track);
            else if (place !== undefined) this.recordLane(lane, place);
        }
    }

    private reveal(lane: Lane, track: AdaptiveTrack): void {
        const { steps, failure } = track.run;
        track.reveal(this.t);
        if (failure && track.times.length === steps.length)
            lane.mishap ??= { label: "stopped", t: track.latest.t, reason: failure };
        this.judge(lane);
    }

    private recordLane(lane: Lane, place: number): void {
        const failure = this.race.failure(place);
        if (failure) {
            lane.mishap ??= { label: "stopped", t: this.t, reason: failure };
            lane.track.hold();
            return;
        }
        const readings = this.race.read(place);
        if (!this.hasTruth) for (const reading of readings) reading.error = NaN;
        lane.track.record(this.t, readings);
        this.noteLanding(lane, place);
        this.judge(lane);
    }

    private judge(lane: Lane): void {
        const [{ x, y }] = lane.track.now;
        if (!Number.isFinite(x + y)) lane.mishap ??= { label: "blew up", t: this.t, reason: "its numbers overflowed" };
        // A model's size is known only once its path is.
        if (lane.track.error > this.blowUp && (this.prepared || this.settings.scene.size)) {
            const reason = `the error passed ${BLOW_UP_FACTOR} times the size of the scene`;
            lane.mishap ??= { label: "blew up", t: this.t, reason };
        }
    }

    private noteLanding(lane: Lane | undefined, place: number): void {
        const { flight } = this;
        if (flight && !this.landings.has(lane) && flight.stopTime(place) <= this.t)
            this.landings.set(lane, { t: flight.stopTime(place), x: flight.read(place)[0].x });
    }
}
