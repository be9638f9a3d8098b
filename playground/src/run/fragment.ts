// The settings as a URL's fragment, so that a link sets an exercise.
import { findMethod, inOrder, OWN, readMethod } from "../engine/methods";
import { Mistake, quoted } from "../engine/mistake";
import { IMPACTS, withRace, type State } from "../engine/race";
import { dtText } from "../numbers";
import { allScenes } from "../scenes/all";
import { BALL_COUNT, BOX, TOP_SPEED } from "../scenes/ball-box";
import type { Scene } from "../scenes/scene";
import { systemScene } from "../scenes/system";
import { changed, defaultsOf, MAX_METHODS, withOwnRacing, type Change, type Settings } from "./settings";

export function writeFragment(settings: Settings): string {
    const { scene, balls, own } = settings;
    const fields = new URLSearchParams({ scene: scene.id, dt: dtText(settings.dt), methods: settings.methods.join() });
    for (const { key } of scene.dials) fields.set(key, String(settings.dials[key]));
    for (const { key } of scene.choices ?? []) fields.set(key, settings.choices[key]);
    if (scene.hasBalls) {
        fields.set("impact", settings.impact);
        fields.set("snap", String(Number(settings.snap)));
    }
    if (balls) fields.set("balls", balls.flatMap(({ x, y, vx, vy }) => [x, y, vx, vy]).join());
    if (scene.system) fields.set("system", scene.system.text);
    if (own) fields.set("method", own.text);
    // Commas and slashes need no escape, and read better without.
    return `#${String(fields).replace(/%2[CF]/g, decodeURIComponent)}`;
}

function refuse(reason: string): never {
    throw new Mistake(reason);
}

function numberWithin(key: string, text: string, low: number, high: number): number {
    const parts = /^(-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(?:\/(\d+))?$/.exec(text);
    const value = parts ? Number(parts[1]) / Number(parts[2] || 1) : NaN;
    if (value >= low && value <= high) return value;
    return refuse(`${key} must be a number from ${dtText(low)} to ${dtText(high)}, not ${quoted(text)}`);
}

function readMethods(text: string): string[] {
    const idOf = (name: string): string =>
        name === OWN ? name : (findMethod(name)?.id ?? refuse(`there is no method ${quoted(name)}`));
    const ids = inOrder([...new Set(text.split(","))].map(idOf));
    return ids.length <= MAX_METHODS ? ids : refuse(`at most ${MAX_METHODS} methods can race`);
}

function readText<Read>(key: string, read: () => Read): Read {
    try {
        return read();
    } catch (error) {
        throw error instanceof Mistake ? new Mistake(`its ${key} has a mistake (${error.described})`) : error;
    }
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
    if (dial) {
        const value = numberWithin(key, text, dial.min, dial.max);
        if (dial.stops && !dial.stops.includes(value)) refuse(`${key} must be one of ${dial.stops.join(", ")}`);
        return { dials: { [key]: value } };
    }
    const choice = scene.choices?.find((candidate) => candidate.key === key);
    if (choice) {
        const option = choice.options.includes(text) ? text : (findMethod(text)?.id ?? text);
        if (!choice.options.includes(option)) refuse(`${key} must be one of ${choice.options.join(", ")}`);
        return { choices: { [key]: option } };
    }
    if (key === "method") return { own: { text, method: readText(key, () => readMethod(text)) } };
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

function readFields(named: Scene, fields: Map<string, string>): Settings {
    const text = named.system && fields.get("system");
    let settings = defaultsOf(text === undefined ? named : readText("system", () => systemScene(text)));
    if (text !== undefined) fields.delete("system");
    for (const [key, value] of fields) settings = changed(settings, readField(settings, key, value));
    if (settings.methods.includes(OWN) && !settings.own) refuse(`it names ${OWN}, but does not hold its text`);
    if (settings.own && !fields.has("methods")) settings.methods = withOwnRacing(settings.methods);
    withRace(settings.scene.pose(settings), 1, 0, () => undefined);
    return settings;
}

/** What the fragment omits takes its default. Any damage discards all but the scene: half an exercise would mislead. */
export function readFragment(fragment: string): { settings: Settings; damage?: string } {
    // Of a key that is repeated, only the last is read, so that a long link cannot ask for the same work many times.
    const fields = new Map(new URLSearchParams(fragment.replace(/^#/, "")));
    const scenes = allScenes();
    const id = fields.get("scene") ?? scenes[0].id;
    const scene = scenes.find((candidate) => candidate.id === id);
    if (!scene) return { settings: defaultsOf(scenes[0]), damage: `there is no scene ${quoted(id)}` };

    fields.delete("scene");
    try {
        return { settings: readFields(scene, fields) };
    } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        return { settings: defaultsOf(scene), damage: error.message };
    }
}
