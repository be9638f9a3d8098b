import { drawOverlaid } from "../draw/marks";
import { GHOST, GRID, type Pen } from "../draw/pen";
import { boundsOf, inset, View } from "../draw/view";
import type { Point } from "../engine/race";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import type { Run } from "../run/run";
import { AdaptiveTrack } from "../run/track";
import { dtStops, METRES } from "./common";
import type { Caption, Scene } from "./scene";

const TOLERANCES = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8];

/** The orbit has a long half-axis of 1, and the sun in a focus. The true path is too coarse where it is fastest. */
function outline(eccentricity: number): Point[] {
    return Array.from({ length: 241 }, (_, i) => ({
        x: Math.cos((i * Math.PI) / 120) - eccentricity,
        y: Math.sin((i * Math.PI) / 120) * Math.sqrt(1 - eccentricity ** 2),
    }));
}

function captions({ lanes }: Run): Caption[] {
    return lanes.flatMap((lane) => {
        if (!(lane.track instanceof AdaptiveTrack) || lane.track.times.length < 2) return [];
        const { times, latest } = lane.track;
        const step = readable(latest.t - times[times.length - 2], 2, true);
        return { text: `steps: ${times.length - 1}, rejected: ${latest.rejected}, the last: ${step} s`, about: lane };
    });
}

function draw(pen: Pen, { run, blend, settings }: Player): void {
    const ellipse = outline(settings.dials.eccentricity);
    const view = View.fitting(inset(boundsOf(ellipse), settings.dials.rtol > 0 || pen.narrow ? -0.3 : -0.7), pen.area);
    const sun = view.toScreen({ x: 0, y: 0 });
    pen.backdrop("#eef0fa", "#fbfdff");
    for (let metres = 1; metres <= 5; metres++) {
        const { x } = view.toScreen({ x: metres, y: 0 });
        pen.circle(sun, x - sun.x, { stroke: GRID });
        pen.text(`${metres} m`, { x: x + 5, y: sun.y }, { align: "left" });
    }
    pen.line(ellipse.map(view.toScreen), { stroke: `${GHOST}44`, width: 8 * pen.zoom });
    pen.circle(sun, 17 * pen.zoom, { fill: "#ffd54a44" });
    pen.circle(sun, 10 * pen.zoom, { fill: "#ffd54a", stroke: "#d9a800" });
    drawOverlaid(pen, view, run, blend, 1.4);
}

export const orbit: Scene = {
    id: "orbit",
    title: "Orbit",
    lesson: "The true orbit closes on itself. Euler spirals out; semi-implicit Euler, at the same cost, keeps its energy.",
    hint: "Watch the energy: a drift keeps growing, and a wobble does not.",
    units: METRES,
    size: 1,
    duration: () => 60,
    playSeconds: 24,
    showsWholeRun: true,
    axis: 0,
    law: { formula: "-mu*x/r^3", note: () => "The distance from the sun is r = √(x² + y²)." },
    dt: 0.025,
    dtStops: dtStops(1 / 120, 0.3),
    methods: ["euler", "semi-implicit-euler", "rk4"],
    dials: [
        { key: "eccentricity", label: "Eccentricity", unit: "", min: 0, max: 0.9, step: 0.05, initial: 0.3 },
        { key: "gravity", label: "Gravity, GM", unit: "m³/s²", min: 0.5, max: 4, step: 0.1, initial: 1 },
        {
            key: "rtol",
            label: "Tolerance of adaptive steps",
            unit: "",
            min: 0,
            max: 1e-2,
            step: 1,
            initial: 0,
            stops: [0, ...TOLERANCES],
        },
    ],
    choices: [
        {
            key: "adaptive",
            label: "Adaptive method",
            options: ["bs3", "dopri5", "tsit5", "dop853", "radau5"],
            initial: "dopri5",
        },
        { key: "energy", label: "Energy scales", options: ["separate", "shared"], initial: "separate" },
    ],
    experiments: [
        {
            label: "RK4 drifts, Verlet does not",
            change: {
                dt: 0.25,
                methods: ["rk4", "velocity-verlet"],
                dials: { eccentricity: 0.5 },
                choices: { energy: "shared" },
            },
        },
        { label: "Adaptive steps", change: { dt: 0.05, methods: ["rk4"], dials: { eccentricity: 0.8, rtol: 1e-7 } } },
        { label: "A circle", change: { dials: { eccentricity: 0 } } },
        {
            label: "A comet",
            change: { dt: 0.02, methods: ["euler-richardson", "rk4", "leapfrog"], dials: { eccentricity: 0.85 } },
        },
    ],
    pose: ({ dials }) => ({ problem: "orbit", set: { mu: dials.gravity, ecc: dials.eccentricity } }),
    adaptive: ({ dials: { rtol }, choices }) =>
        rtol > 0 ? { method: choices.adaptive, rtol, others: TOLERANCES } : undefined,
    createStage: (player) => ({ draw: (pen) => draw(pen, player), captions: () => captions(player.run) }),
};
