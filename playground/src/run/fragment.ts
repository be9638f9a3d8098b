// The settings as a URL's fragment, so that a link sets an exercise.
import { methodsNamed } from "../engine/methods";
import { IMPACTS, type State } from "../engine/race";
import { dtText } from "../numbers";
import { SCENES } from "../scenes/all";
import { BALL_COUNT, BOX, TOP_SPEED } from "../scenes/ball-box";
import { changed, defaultsOf, MAX_METHODS, type Change, type Settings } from "./settings";

export function writeFragment(settings: Settings): string {
    const { scene, balls } = settings;
    const fields = [`scene=${scene.id}`, `dt=${dtText(settings.dt)}`, `methods=${settings.methods.join(",")}`];
    fields.push(...scene.dials.map(({ key }) => `${key}=${settings.dials[key]}`));
    if (scene.hasBalls) fields.push(`impact=${settings.impact}`, `snap=${Number(settings.snap)}`);
    if (balls) fields.push(`balls=${balls.flatMap(({ x, y, vx, vy }) => [x, y, vx, vy]).join(",")}`);
    return `#${fields.join("&")}`;
}

function refuse(reason: string): never {
    throw new Error(reason);
}

function quoted(text: string): string {
    return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

function numberWithin(key: string, text: string, low: number, high: number): number {
    const parts = /^(-?\d*\.?\d+(?:e-?\d+)?)(?:\/(\d+))?$/.exec(text);
    const value = parts ? Number(parts[1]) / Number(parts[2] || 1) : NaN;
    if (value >= low && value <= high) return value;
    return refuse(`${key} must be a number from ${dtText(low)} to ${dtText(high)}, not ${quoted(text)}`);
}

function readMethods(text: string): string[] {
    const names = text.split(",");
    const known = methodsNamed(names).map((method) => method.name);
    for (const name of names) if (!known.includes(name)) refuse(`there is no method ${quoted(name)}`);
    return known.length <= MAX_METHODS ? known : refuse(`at most ${MAX_METHODS} methods can race`);
}

function readBalls(text: string): State[] {
    const cells = text.split(",");
    if (cells.length !== 4 * BALL_COUNT) refuse(`balls needs ${4 * BALL_COUNT} numbers, not ${cells.length}`);
    return Array.from({ length: BALL_COUNT }, (_, i) => ({
        x: numberWithin("a ball's x", cells[4 * i], 0, BOX.width),
        y: numberWithin("a ball's y", cells[4 * i + 1], 0, BOX.height),
        vx: numberWithin("a ball's vx", cells[4 * i + 2], -TOP_SPEED, TOP_SPEED),
        vy: numberWithin("a ball's vy", cells[4 * i + 3], -TOP_SPEED, TOP_SPEED),
    }));
}

function readField({ scene }: Settings, key: string, text: string): Change {
    const dial = scene.dials.find((candidate) => candidate.key === key);
    if (dial) return { dials: { [key]: numberWithin(key, text, dial.min, dial.max) } };
    if (key === "dt") return { dt: numberWithin(key, text, Math.min(...scene.dtStops), Math.max(...scene.dtStops)) };
    if (key === "methods") return { methods: readMethods(text) };
    if (scene.hasBalls && key === "balls") return { balls: readBalls(text) };
    if (scene.hasBalls && key === "snap") {
        return /^[01]$/.test(text) ? { snap: text === "1" } : refuse(`snap must be 0 or 1, not ${quoted(text)}`);
    }
    if (scene.hasBalls && key === "impact") {
        return { impact: IMPACTS.find((name) => name === text) ?? refuse(`there is no impact policy ${quoted(text)}`) };
    }
    return refuse(`this scene has no setting ${quoted(key)}`);
}

/** What the fragment omits takes its default. Any damage discards all but the scene: half an exercise would mislead. */
export function readFragment(fragment: string): { settings: Settings; damage?: string } {
    const fields = new URLSearchParams(fragment.replace(/^#/, ""));
    const id = fields.get("scene") ?? SCENES[0].id;
    const scene = SCENES.find((candidate) => candidate.id === id);
    if (!scene) return { settings: defaultsOf(SCENES[0]), damage: `there is no scene ${quoted(id)}` };

    fields.delete("scene");
    let settings = defaultsOf(scene);
    try {
        for (const [key, text] of fields) settings = changed(settings, readField(settings, key, text));
        return { settings };
    } catch (error) {
        return { settings: defaultsOf(scene), damage: (error as Error).message };
    }
}
