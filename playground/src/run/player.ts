// Plays a run. The display's clock decides only how many steps are due, never how long one is.
import { Mistake } from "../engine/mistake";
import { beginFrame } from "../engine/work";
import { Run, type TracedStep } from "./run";
import { changed, type Change, type Settings } from "./settings";

/** After a longer gap, such as a hidden tab, the run carries on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;
const REMARK_SECONDS = 4;

export class Player {
    run: Run;
    playing = false;
    /** Whether the run has yet to reach the clock, which then waits for it. */
    behind = true;
    /** The latest step, while it is one that the user took singly. */
    traced?: TracedStep;
    /** The particle that a single step explains. */
    focus = 0;
    /** Counts the changes that the browser's Back button should undo. */
    visits = 0;
    /** What the page has just done, where that could puzzle. */
    remark?: { text: string; seconds: number };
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
        if (settings.scene.id !== this.settings.scene.id) this.focus = 0;
        this.replace(settings, 0);
    }

    /** Goes to another scene or exercise. */
    visit(settings: Settings): void {
        this.visits++;
        this.load(settings);
        this.play();
    }

    /** Computes the run again from t = 0 up to the time shown, so that one command still describes all of it. Where the
     * end of a run would look the same, it is played again instead. */
    adjust(change: Change): void {
        const settings = changed(this.settings, change);
        const hasEnded = !this.playing && this.clock >= this.run.end;
        if (hasEnded && !settings.scene.showsWholeRun) {
            if (this.replace(settings, 0)) this.play();
        } else if (
            this.replace(settings, hasEnded ? Infinity : this.clock) &&
            settings.scene.hasBalls &&
            this.clock > 0
        ) {
            this.tell("The balls jumped because the run was computed again from t = 0.");
        }
    }

    reset(): void {
        this.load(this.settings);
    }

    play(): void {
        if (this.clock >= this.run.end && !this.playing) this.reset();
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

    /** Once for each frame of the display. */
    elapse(seconds: number): void {
        beginFrame();
        if (!this.playing && !this.behind && !this.remark) return;
        const { run } = this;
        const passed = Math.min(seconds, LONGEST_FRAME_SECONDS);
        if (this.remark && (this.remark.seconds -= passed) <= 0) this.remark = undefined;
        if (this.playing && !this.behind)
            this.clock = Math.min(this.clock + (passed * run.duration) / run.settings.scene.playSeconds, run.end);
        this.catchUp();
        if (this.clock >= run.end && !this.behind) this.playing = false;
        this.onChange();
    }

    private tell(text: string): void {
        this.remark = { text, seconds: REMARK_SECONDS };
    }

    private catchUp(): void {
        this.behind = !this.run.advanceTo(Math.ceil(this.clock / this.settings.dt - 1e-6));
    }

    /** False if the engine refuses the settings, as it may those of a student's system. */
    private replace(settings: Settings, clock: number): boolean {
        this.onChange();
        let run;
        try {
            run = new Run(settings);
        } catch (error) {
            if (!(error instanceof Mistake)) throw error;
            this.tell(`That setting is refused: ${error.message}.`);
            return false;
        }
        this.run.destroy();
        this.run = run;
        this.clock = Math.min(clock, run.end);
        this.traced = this.remark = undefined;
        this.catchUp();
        return true;
    }
}
