import type { Pen } from "../draw/pen";
import type { Point, Pose } from "../engine/race";
import type { Player } from "../run/player";
import type { Change, Settings } from "../run/settings";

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
}

export interface Gesture {
    phase: "down" | "move" | "up" | "cancel";
    /** On the canvas. */
    at: Point;
    seconds: number;
}

/** A scene's picture, and what the user can do in it. */
export interface Stage {
    draw(pen: Pen): void;
    /** True if the key meant something. */
    onKey?(key: string): boolean;
    onPointer?(gesture: Gesture): void;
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
    units: { length: string; energy: string };
    /** A typical distance, which errors are judged against. */
    size: number;
    /** In simulated seconds. */
    duration: number;
    /** Simulated seconds per real second. */
    pace: number;
    /** The component that a single step shows first: 0 for x, 1 for y. */
    axis: number;
    /** The problem's acceleration, without the terms that this scene leaves at zero. */
    law: { formula: string; note?: (settings: Settings) => string };
    /** What to call each particle, where there are several. */
    particleName?: (particle: number) => string;
    /** Takes the settings `balls`, `impact` and `snap`. */
    hasBalls?: boolean;

    dt: number;
    dtStops: readonly number[];
    methods: readonly string[];
    dials: readonly Dial[];
    /** Changes to the defaults that are worth seeing. */
    experiments: readonly { label: string; change: Change }[];

    pose(settings: Settings): Pose;
    createStage(player: Player): Stage;
}
