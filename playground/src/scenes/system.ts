// The scene that a student's own equations make.
import doublePendulum from "../../../examples/models/double-pendulum.ini";
import epidemic from "../../../examples/models/epidemic.ini";
import lorenz from "../../../examples/models/lorenz.ini";
import { drawAxes, linearAxis, rangeOf } from "../draw/axes";
import { drawOverlaid } from "../draw/marks";
import { GHOST, INK, type Pen } from "../draw/pen";
import { inset } from "../draw/view";
import { findMethod, inOrder, OWN } from "../engine/methods";
import { Mistake } from "../engine/mistake";
import { computeInOrder } from "../engine/race";
import { readable, roundSpacing } from "../numbers";
import type { Player } from "../run/player";
import type { Run } from "../run/run";
import { defaultsOf, MAX_METHODS, withOwnRacing, type Change, type Settings } from "../run/settings";
import type { Caption, Choice, Dial, Experiment, Scene } from "./scene";
import { readSystem, type SetLine, type SystemFile } from "./system-file";

const [FEWEST_STEPS, USUAL_STEPS, MOST_STEPS] = [10, 500, 20_000];
const MOST_DIALS = 12;
/** A dial's key is this and the name, so that no name can be taken for one of a link's own keys. */
const KEY_PREFIX = "set.";

/** An example without its opening comment, which is about the command line. */
function example(file: string, end?: number): string {
    const text = file.slice(file.indexOf("[scenario]"));
    return end ? text.replace(/t_end = .*/, `t_end = ${end}`) : text;
}

export const FIRST_SYSTEM = example(doublePendulum);

export const STARTERS: readonly Experiment[] = [
    { label: "Double pendulum", system: FIRST_SYSTEM, change: {} },
    { label: "Lorenz", system: example(lorenz), change: { choices: { across: "x", up: "z" } } },
    { label: "Epidemic", system: example(epidemic), change: { dt: 2, choices: { across: "t", up: "I" } } },
];

const EXPERIMENTS: readonly Experiment[] = [
    {
        label: "Chaos ends the grey path",
        system: example(lorenz, 60),
        change: { dt: 0.01, methods: ["rk4"], choices: { across: "t", up: "x", chart: "z" } },
    },
    { label: "Lorenz settles", system: example(lorenz), change: { ...STARTERS[1].change, dials: { "set.rho": 14 } } },
    {
        label: "Flatten the curve",
        system: example(epidemic, 300),
        change: { ...STARTERS[2].change, dials: { "set.R0": 1.6 } },
    },
];

/** From zero to a round number of about three times the value. A start of zero may go either way. */
function dialFor({ name, value }: SetLine): Dial {
    const reach = value === 0 ? 1 : roundSpacing(2 * Math.abs(value), 1);
    const step = Number(roundSpacing(reach, 200).toPrecision(1));
    const [min, max] = [value > 0 ? 0 : -reach, value < 0 ? 0 : reach];
    return { key: KEY_PREFIX + name, label: name, unit: "", min, max, step, initial: value };
}

/** The names whose sliders have left the file's values. */
export function movedSettings({ scene, dials }: Settings): [string, number][] {
    return scene.dials
        .filter(({ key, initial }) => dials[key] !== initial)
        .map(({ key, label }) => [label, dials[key]]);
}

function timeSteps({ end, dt }: SystemFile): { dt: number; dtStops: number[] } {
    if (dt && !(dt.value >= end / MOST_STEPS && dt.value <= end))
        throw new Mistake(`the page takes from 1 to ${MOST_STEPS} steps to t_end`, dt.line, "dt");
    const first = Math.floor(Math.log10(end / MOST_STEPS));
    const round = [0, 1, 2, 3, 4]
        .flatMap((decade) => [1, 1.5, 2, 3, 5, 7].map((digits) => Number(`${digits}e${first + decade}`)))
        .filter((stop) => stop >= end / MOST_STEPS && stop <= end / FEWEST_STEPS);
    const initial = dt?.value ?? round.find((stop) => stop >= end / USUAL_STEPS) ?? end;
    return { dt: initial, dtStops: [...new Set([...round, initial])].sort((one, other) => one - other) };
}

function choicesFor({ state, positions, invariants }: SystemFile): Choice[] {
    const options = ["t", ...state, ...invariants];
    const [across, up] = positions > 0 ? state : ["t", state[0]];
    return [
        { key: "across", label: "Across", options, initial: across },
        { key: "up", label: "Up", options, initial: up },
        { key: "chart", label: "Chart", options: options.slice(1), initial: invariants[0] ?? up },
    ];
}

function draw(pen: Pen, { run, blend, settings: { choices } }: Player): void {
    const [all] = run.path.points;
    const path = all.filter((_, i) => !run.path.end || i * run.path.interval <= run.path.end.t);
    // Where the true path is short, the methods that have not blown up say where the motion goes.
    const trails = run.path.end ? run.lanes.filter(({ mishap }) => !mishap).map(({ track }) => track.trails[0]) : [];
    const axisOf = (name: string, along: "x" | "y") => {
        if (name === "t") return linearAxis([0, run.end], 0.02);
        const [low, high] = rangeOf([path.map((point) => point[along])]);
        const [least, most] = rangeOf([[low, high], ...trails.map((trail) => trail.map((point) => point[along]))]);
        const room = 3 * (high - low) || Infinity;
        return linearAxis([Math.max(least, low - room), Math.min(most, high + room)], 0.12);
    };
    pen.backdrop("#f6f8fb", "#fbfdff");
    const area = inset(pen.area, 0, 0, 4, 4);
    const view = drawAxes(pen, axisOf(choices.across, "x"), axisOf(choices.up, "y"), area);
    const { x, y, width, height } = view.screen;
    const type = { colour: INK, size: 14, bold: true };
    pen.text(`↑ ${choices.up}`, { x: x + 6, y: y + 8 * pen.zoom }, { ...type, align: "left" });
    pen.text(`${choices.across} →`, { x: x + width - 4, y: y + height - 12 * pen.zoom }, { ...type, align: "right" });

    pen.line(path.map(view.toScreen), { stroke: `${GHOST}44`, width: (pen.narrow ? 4 : 7) * pen.zoom });
    drawOverlaid(pen, view, run, blend, 1.4, view.screen);
    if (run.path.end) pen.circle(view.toScreen(path[path.length - 1]), 5 * pen.zoom, { fill: GHOST, stroke: "#fff" });
}

function captions({ path: { end }, race }: Run, { has }: SystemFile): Caption[] {
    const sentences = [
        race.hasClosedForm ? "Grey is your [exact] solution." : "Grey is an adaptive run at a tight tolerance.",
        !race.hasClosedForm && has.has("exact") && "[exact] does not fit these equations, this start or the walls.",
        end && `It ends at t\u00a0=\u00a0${readable(end.t)}: ${end.reason}.`,
        has.has("rtol") && "The methods take fixed steps here, whatever rtol says.",
    ];
    return [{ text: sentences.filter(Boolean).join(" ") }];
}

/** Those that the file names, as far as the page has them. */
function methodsFor({ methods }: SystemFile): string[] {
    const ids = inOrder(methods.flatMap((name) => findMethod(name)?.id ?? []));
    return ids.length > 0 ? ids.slice(0, MAX_METHODS) : ["euler", "heun", "rk4"];
}

/** Throws a Mistake. */
export function systemScene(text: string): Scene {
    const file = readSystem(text);
    const hasRange = ({ value }: SetLine): boolean => value === 0 || Math.abs(Math.log10(Math.abs(value))) < 100;
    return {
        id: "system",
        title: "Your system",
        lesson: "Write any differential equations, and the methods race on them as you type.",
        hint: "x' = … is a rate of change, and x'' = … an acceleration. Numbers under [set] get sliders.",
        units: { length: "", energy: "", time: "" },
        duration: () => file.end,
        playSeconds: 12,
        showsWholeRun: true,
        system: file,
        axis: 0,
        ...timeSteps(file),
        methods: methodsFor(file),
        dials: file.set
            .filter((line) => line.isFree && hasRange(line))
            .slice(0, MOST_DIALS)
            .map(dialFor),
        choices: choicesFor(file),
        experiments: EXPERIMENTS,

        pose(settings) {
            const moved = new Map(movedSettings(settings));
            const values = computeInOrder(file.set.map(({ name, formula }) => [name, moved.get(name) ?? formula]));
            const { across, up, chart } = settings.choices;
            const set = Object.fromEntries(file.set.map(({ name }, i) => [name, values[i]]));
            return { problem: "model", model: file.model, set, shown: { x: across, y: up, energy: chart } };
        },
        createStage: (player) => ({ draw: (pen) => draw(pen, player), captions: () => captions(player.run, file) }),
    };
}

/** The change to an edited system, which keeps the sliders and choices whose lines the edit left alone. */
export function editedSystem(old: Settings, text: string): Change {
    const scene = systemScene(text);
    const before = defaultsOf(old.scene);
    const dials = scene.dials.map(
        ({ key, initial }) => [key, before.dials[key] === initial ? old.dials[key] : initial] as const,
    );
    const choices = (scene.choices ?? []).map(({ key, options, initial }) => {
        const isKept = old.choices[key] !== before.choices[key] && options.includes(old.choices[key]);
        return [key, isKept ? old.choices[key] : initial] as const;
    });
    const dt = scene.dt === old.scene.dt && scene.dtStops.includes(old.dt) ? old.dt : scene.dt;
    const named = old.methods.includes(OWN) ? withOwnRacing(scene.methods) : scene.methods;
    const methods = scene.methods.join() === old.scene.methods.join() ? old.methods : named;
    return { scene, dt, methods, dials: Object.fromEntries(dials), choices: Object.fromEntries(choices) };
}
