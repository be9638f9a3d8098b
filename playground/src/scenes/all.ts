import { balls } from "./balls";
import { cannon } from "./cannon";
import { feather } from "./feather";
import { orbit } from "./orbit";
import type { Scene } from "./scene";
import { skydiver } from "./skydiver";
import { spring } from "./spring";
import { FIRST_SYSTEM, systemScene } from "./system";

let scenes: readonly Scene[] | undefined;

/** The last is made from a text, and so only once the engine has loaded. */
export function allScenes(): readonly Scene[] {
    return (scenes ??= [cannon, balls, feather, skydiver, spring, orbit, systemScene(FIRST_SYSTEM)]);
}
