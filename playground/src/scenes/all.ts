import { balls } from "./balls";
import { cannon } from "./cannon";
import { feather } from "./feather";
import { orbit } from "./orbit";
import type { Scene } from "./scene";
import { skydiver } from "./skydiver";
import { spring } from "./spring";

export const SCENES: readonly Scene[] = [cannon, balls, feather, skydiver, spring, orbit];
