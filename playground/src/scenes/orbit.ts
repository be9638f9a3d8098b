import { drawOverlaid } from "../draw/marks";
import { GHOST, GRID, type Pen } from "../draw/pen";
import { boundsOf, inset, View } from "../draw/view";
import { truePaths, type Point, type Pose } from "../engine/race";
import type { Player } from "../run/player";
import { dtStops, METRES } from "./common";
import type { Scene } from "./scene";

/** Longer than one turn at the weakest gravity. */
const OUTLINE_SECONDS = 9;

/** A run's own true path is too coarse where the planet is fastest. */
const outlines = new WeakMap<Pose, Point[]>();

function draw(pen: Pen, { run, blend }: Player): void {
    const ellipse = outlines.get(run.pose) ?? truePaths(run.pose, OUTLINE_SECONDS, 3000)[0];
    outlines.set(run.pose, ellipse);
    const view = View.fitting(inset(boundsOf(ellipse), -0.7), pen.area);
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
    hint: "Watch the energy: a drift is worse than a wobble.",
    units: METRES,
    size: 1,
    duration: 60,
    pace: 2.5,
    axis: 0,
    law: { formula: "-mu*x/r^3", note: () => "The distance from the sun is r = √(x² + y²)." },
    dt: 0.025,
    dtStops: dtStops(1 / 120, 0.3),
    methods: ["euler", "semi-implicit-euler", "rk4"],
    dials: [
        { key: "eccentricity", label: "Eccentricity", unit: "", min: 0, max: 0.9, step: 0.05, initial: 0.3 },
        { key: "gravity", label: "Gravity, GM", unit: "m³/s²", min: 0.5, max: 4, step: 0.1, initial: 1 },
    ],
    experiments: [
        {
            label: "RK4 drifts, Verlet does not",
            change: { dt: 0.25, methods: ["rk4", "velocity-verlet"], dials: { eccentricity: 0.5 } },
        },
        { label: "A circle", change: { dials: { eccentricity: 0 } } },
        {
            label: "A comet",
            change: { dt: 0.02, methods: ["euler-richardson", "rk4", "leapfrog"], dials: { eccentricity: 0.85 } },
        },
    ],
    pose: ({ dials }) => ({ problem: "orbit", set: { mu: dials.gravity, ecc: dials.eccentricity } }),
    createStage: (player) => ({ draw: (pen) => draw(pen, player) }),
};
