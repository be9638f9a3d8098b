import { builtInMethods, inOrder, OWN, type Method } from "../engine/methods";
import type { Impact, State } from "../engine/race";
import type { Scene } from "../scenes/scene";

/** More would not be readable side by side. */
export const MAX_METHODS = 6;

/** All that decides a run. The link and the command both come from this alone. */
export interface Settings {
    scene: Scene;
    dt: number;
    /** The ids of those that race. */
    methods: readonly string[];
    /** The student's method, which need not be racing. */
    own?: { text: string; method: Method };
    /** The value of each of the scene's dials, and of each of its choices. */
    dials: Readonly<Record<string, number>>;
    choices: Readonly<Record<string, string>>;
    impact: Impact;
    snap: boolean;
    /** Where the balls start, once the user has moved one. */
    balls?: readonly State[];
}

export type Change = Partial<Settings>;

export function defaultsOf(scene: Scene): Settings {
    const dials = Object.fromEntries(scene.dials.map(({ key, initial }) => [key, initial]));
    const choices = Object.fromEntries((scene.choices ?? []).map(({ key, initial }) => [key, initial]));
    return { scene, dt: scene.dt, methods: scene.methods, dials, choices, impact: "clamp", snap: false };
}

export function changed(settings: Settings, change: Change): Settings {
    const [dials, choices] = [
        { ...settings.dials, ...change.dials },
        { ...settings.choices, ...change.choices },
    ];
    return { ...settings, ...change, dials, choices };
}

export function methodsOf({ methods, own }: Settings): Method[] {
    return [...builtInMethods(), ...(own ? [own.method] : [])].filter(({ id }) => methods.includes(id));
}

/** In a full field, the student's method takes the last place. */
export function withOwnRacing(methods: readonly string[]): string[] {
    return [...inOrder(methods.filter((id) => id !== OWN)).slice(0, MAX_METHODS - 1), OWN];
}

/** The student's method goes with them from scene to scene. */
export function keepingOwn(next: Settings, { own, methods }: Settings): Settings {
    const others = next.methods.filter((id) => id !== OWN);
    const fallback = others.length > 0 ? others : next.scene.methods;
    return { ...next, own, methods: methods.includes(OWN) ? withOwnRacing(others) : fallback };
}
