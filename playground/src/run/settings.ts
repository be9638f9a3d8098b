import type { Impact, State } from "../engine/race";
import type { Scene } from "../scenes/scene";

/** More would not be readable side by side. */
export const MAX_METHODS = 6;

/** All that decides a run. The link and the command both come from this alone. */
export interface Settings {
    scene: Scene;
    dt: number;
    methods: readonly string[];
    /** The value of each of the scene's dials. */
    dials: Readonly<Record<string, number>>;
    impact: Impact;
    snap: boolean;
    /** Where the balls start, once the user has moved one. */
    balls?: readonly State[];
}

export type Change = Partial<Omit<Settings, "scene">>;

export function defaultsOf(scene: Scene): Settings {
    const dials = Object.fromEntries(scene.dials.map((dial) => [dial.key, dial.initial]));
    return { scene, dt: scene.dt, methods: scene.methods, dials, impact: "clamp", snap: false };
}

export function changed(settings: Settings, change: Change): Settings {
    return { ...settings, ...change, dials: { ...settings.dials, ...change.dials } };
}
