import type { Livery } from "../draw/livery";
import type { Pen } from "../draw/pen";
import type { Point, Pose } from "../engine/race";
import type { Player } from "../run/player";
import type { Change, Settings } from "../run/settings";
import type { SystemFile } from "./system-file";

/** A slider. Its key is its name in a link. */
export interface Dial {
    key: string;
    label: string;
    unit: string;
    min: number;
    max: number;
    step: number;
    initial: number;
    /** What the highest value means, if not itself. */
    atMax?: string;
    /** The only values that it takes, if they are not evenly spaced. A 0 among them is "off". */
    stops?: readonly number[];
}

/** A menu. Its key is its name in a link. */
export interface Choice {
    key: string;
    label: string;
    options: readonly string[];
    initial: string;
}

/** Words on the picture, after a method's marker if they are about one. */
export interface Caption {
    text: string;
    about?: { name: string; livery: Livery };
}

/** Changes to the defaults that are worth seeing. */
export interface Experiment {
    label: string;
    change: Change;
    /** The text of another system to start from. */
    system?: string;
}

export interface Gesture {
    phase: "down" | "move" | "up" | "cancel";
    /** On the canvas. */
    at: Point;
    seconds: number;
    /** Whether the pointer has left the place where it went down. */
    hasMoved: boolean;
    byFinger: boolean;
}

/** A scene's picture, and what the user can do in it. */
export interface Stage {
    draw(pen: Pen): void;
    /** True if the key meant something. */
    onKey?(key: string, shifted: boolean): boolean;
    /** A finger that moves up or down scrolls the page, and so cancels its gesture, unless the stage `holds`. */
    onPointer?(gesture: Gesture): void;
    holds?(): boolean;
    captions?(): Caption[];
    /** A button of the scene's own. */
    action?: { label(): string; perform(): void };
}

export interface Scene {
    id: string;
    title: string;
    /** What to look for. */
    lesson: string;
    /** How to take part. */
    hint: string;
    /** A system has none. That of time starts with a space. */
    units: { length: string; energy: string; time: string };
    /** A typical distance, which errors are judged against. Without one, it is how far the true motion goes. */
    size?: number;
    /** In simulated seconds. */
    duration(settings: Settings): number;
    /** The real seconds that it takes to play. */
    playSeconds: number;
    /** Whether the picture has trails, so that a change shows even when the run has ended. */
    showsWholeRun?: boolean;
    system?: SystemFile;
    /** The component that a single step shows first: 0 for x, 1 for y. */
    axis: number;
    /** The problem's acceleration, without the terms that this scene leaves at zero. */
    law?: { formula: string; note?: (settings: Settings) => string };
    /** What to call each particle, where there are several. */
    particleName?: (particle: number) => string;
    /** Takes the settings `balls`, `impact` and `snap`. */
    hasBalls?: boolean;

    dt: number;
    dtStops: readonly number[];
    methods: readonly string[];
    dials: readonly Dial[];
    choices?: readonly Choice[];
    experiments: readonly Experiment[];

    pose(settings: Settings): Pose;
    /** The same with no ground, and a stop where it was. */
    flight?(settings: Settings): Pose;
    /** A run that chooses its own steps, beside the rest. `others` are the tolerances to compare it with. */
    adaptive?(settings: Settings): { method: string; rtol: number; others: readonly number[] } | undefined;
    createStage(player: Player): Stage;
}
