import { drawColumns } from "../draw/columns";
import type { Pen } from "../draw/pen";
import { CORE_METHODS } from "../engine/methods";
import { roundTo } from "../numbers";
import { dtStops, GRAVITY, METRES } from "./common";
import type { Scene } from "./scene";

const HEIGHT = 10;
const FEATHER = 0;
/** The hammer's drag per unit mass, as a share of the feather's. */
const HAMMER_SHARE = 0.01;

const VANE = new Path2D("M-3 -8C-14 -18 -10 -36 9 -47C12 -39 13 -33 11 -27L6 -24L10 -22C8 -15 4 -10 -3 -8Z");
const QUILL = new Path2D("M-5 0C-3 -14 0 -27 6 -39");
const HANDLE = new Path2D("M-3 -10V-42A3 3 0 0 1 3 -42V-10Z");
const HEAD = new Path2D("M-15 0V-13H6Q14 -13 17 -8Q10 -7 9 0Z");

function drawBody(pen: Pen, particle: number, colour: string): void {
    if (particle === FEATHER) {
        pen.shape(VANE, { fill: `${colour}77`, stroke: colour, width: 1.5 });
        pen.shape(QUILL, { stroke: colour, width: 2 });
    } else {
        pen.shape(HANDLE, { fill: `${colour}aa` });
        pen.shape(HEAD, { fill: colour });
    }
}

export const feather: Scene = {
    id: "feather",
    title: "Feather and hammer",
    lesson: "The feather feels a hundred times the hammer's drag. Strong drag needs short steps, or the feather jerks and even rises.",
    hint: "The dashed lines mark the true heights. The speeds are the feather's.",
    units: METRES,
    size: HEIGHT,
    duration: () => 5,
    playSeconds: 5 / 0.75,
    axis: 1,
    law: { formula: "g - c*v" },
    particleName: (particle) => (particle === FEATHER ? "the feather" : "the hammer"),
    dt: 0.2,
    dtStops: dtStops(1 / 240, 0.8),
    methods: CORE_METHODS,
    dials: [GRAVITY, { key: "drag", label: "Drag on the feather", unit: "/s", min: 0, max: 12, step: 0.1, initial: 4 }],
    experiments: [
        { label: "On the Moon", change: { dials: { gravity: 1.62, drag: 0 } } },
        { label: "Too long a step", change: { dt: 0.3, dials: { drag: 7.5 } } },
        { label: "Game engines", change: { methods: ["box2d", "box2d-v2", "bullet", "godot", "jolt"], dt: 0.1 } },
    ],

    pose: ({ dials }) => ({
        problem: "drag",
        set: { y: HEIGHT, vx: 0, vy: 0, gy: -dials.gravity, ymin: 0, restitution: 0 },
        vary: { c: [dials.drag, roundTo(dials.drag * HAMMER_SHARE, 6)] },
    }),

    createStage: (player) => ({
        draw: (pen) =>
            drawColumns(pen, player.run, player.blend, {
                height: HEIGHT,
                airless: player.settings.dials.drag === 0,
                drawBody: (particle, colour) => drawBody(pen, particle, colour),
            }),
    }),
};
