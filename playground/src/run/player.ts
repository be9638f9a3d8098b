// Plays a run. The display's clock decides only how many steps are due, never how long one is.
import { Run, type TracedStep } from "./run";
import { changed, type Change, type Settings } from "./settings";

/** After a longer gap, such as a hidden tab, the run carries on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;

export class Player {
    run: Run;
    playing = false;
    /** The latest step, while it is one that the user took singly. */
    traced?: TracedStep;
    /** The particle that a single step explains. */
    focus = 0;
    /** Simulated seconds, as shown. The run is kept up to a step ahead, so there is always a step to draw within. */
    private clock = 0;

    constructor(
        settings: Settings,
        private readonly onChange: () => void,
    ) {
        this.run = new Run(settings);
    }

    get settings(): Settings {
        return this.run.settings;
    }

    /** How far through the latest step to draw the particles. Whole pixels are shown as they are. */
    get blend(): number {
        if (!this.playing || this.run.pose.snap) return 1;
        return Math.min(1, 1 - (this.run.t - this.clock) / this.settings.dt);
    }

    /** Starts from t = 0. */
    load(settings: Settings): void {
        if (settings.scene !== this.settings.scene) this.focus = 0;
        this.replace(settings, 0);
    }

    /** Computes the run again from t = 0 up to the time shown, so that one command still describes all of it. */
    adjust(change: Change): void {
        this.replace(changed(this.settings, change), this.run.finished && !this.playing ? Infinity : this.clock);
    }

    reset(): void {
        this.load(this.settings);
    }

    play(): void {
        if (this.run.finished && !this.playing) this.reset();
        this.playing = true;
        this.traced = undefined;
        this.onChange();
    }

    pause(): void {
        this.playing = false;
        this.clock = this.run.t;
        this.onChange();
    }

    toggle(): void {
        if (this.playing) this.pause();
        else this.play();
    }

    singleStep(): void {
        if (this.run.finished) this.reset();
        this.traced = this.run.traceStep(this.focus);
        this.pause();
    }

    elapse(seconds: number): void {
        if (!this.playing) return;
        this.clock += Math.min(seconds, LONGEST_FRAME_SECONDS) * this.settings.scene.pace;
        this.catchUp();
        if (this.run.finished && this.clock >= this.run.t) this.playing = false;
        this.onChange();
    }

    private catchUp(): void {
        this.run.advanceTo(Math.ceil(this.clock / this.settings.dt - 1e-6));
    }

    private replace(settings: Settings, clock: number): void {
        const run = new Run(settings);
        this.run.destroy();
        this.run = run;
        this.clock = Math.min(clock, run.lastStep * settings.dt);
        this.traced = undefined;
        this.catchUp();
        this.onChange();
    }
}
