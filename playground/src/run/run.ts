// One run of fixed settings from t = 0, and its history.
import { methodsNamed, type Method } from "../engine/methods";
import { Race, TRUTH, truePaths, type Pose, type Reading } from "../engine/race";
import type { Trace } from "../engine/trace";
import type { Settings } from "./settings";
import { Track } from "./track";

/** A method has blown up when its error is this many times the size of the scene. */
const BLOW_UP_FACTOR = 100;
const PATH_SAMPLES = 1200;

export interface Lane {
    method: Method;
    track: Track;
    /** Set for good when the method blows up or cannot go on. */
    mishap?: { label: "blew up" | "stopped"; step: number; reason: string };
}

export interface TracedStep {
    t: number;
    particle: number;
    /** By lane. */
    traces: (Trace | undefined)[];
}

export class Run {
    readonly pose: Pose;
    readonly lastStep: number;
    readonly lanes: Lane[];
    readonly truth: Track;
    /** Each particle's true path from start to end, finer than the steps. */
    readonly paths: Reading[][];
    step = 0;
    private readonly race: Race;

    constructor(readonly settings: Settings) {
        const { scene, dt } = settings;
        const methods = methodsNamed(settings.methods);
        this.pose = scene.pose(settings);
        this.lastStep = Math.ceil(scene.duration / dt - 1e-9);
        this.paths = truePaths(this.pose, this.lastStep * dt, PATH_SAMPLES);
        this.race = new Race(this.pose, dt, methods);
        this.truth = new Track(false);
        this.lanes = methods.map((method) => ({ method, track: new Track(!scene.hasBalls) }));
        this.record();
    }

    get t(): number {
        return this.step * this.settings.dt;
    }

    get finished(): boolean {
        return this.step >= this.lastStep;
    }

    destroy(): void {
        this.race.destroy();
    }

    advanceTo(step: number): void {
        while (this.step < step && !this.finished) {
            this.race.step();
            this.step++;
            this.record();
        }
    }

    /** Takes one step, and tells how each method computed it for one particle. */
    traceStep(particle: number): TracedStep {
        const traced = { t: this.t, particle, traces: this.lanes.map((_, lane) => this.race.trace(lane, particle)) };
        this.advanceTo(this.step + 1);
        return traced;
    }

    /** Of the force, as one particle sees it. NaN if there is no such parameter. */
    parameter(particle: number, name: string): number {
        return this.race.parameter(particle, name);
    }

    private record(): void {
        this.truth.record(this.race.read(TRUTH));
        this.lanes.forEach((lane, index) => {
            const failure = this.race.failure(index);
            if (failure) {
                lane.mishap ??= { label: "stopped", step: this.step, reason: failure };
                lane.track.hold();
                return;
            }
            lane.track.record(this.race.read(index));
            if (!(lane.track.errors[this.step] <= BLOW_UP_FACTOR * this.settings.scene.size)) {
                const reason = `the error passed ${BLOW_UP_FACTOR} times the size of the scene`;
                lane.mishap ??= { label: "blew up", step: this.step, reason };
            }
        });
    }
}
