import { CORE_METHODS } from "../engine/methods";
import { startOf } from "../engine/race";
import { AIM, CannonStage } from "./cannon-stage";
import { dtStops, GRAVITY, METRES } from "./common";
import type { Scene } from "./scene";

export const cannon: Scene = {
    id: "cannon",
    title: "Cannon",
    lesson: "A shot at 15 m/s. Euler moves with the old velocity and flies too high; semi-implicit Euler, with the new one, falls short.",
    hint: "↑ and ↓ turn the cannon, and Enter fires. Or drag to aim, and let go.",
    units: METRES,
    size: 20,
    duration: 3.6,
    pace: 0.75,
    axis: 1,
    law: { formula: "g - c*(v - w)" },
    dt: 0.15,
    dtStops: dtStops(1 / 240, 0.5),
    methods: CORE_METHODS,
    dials: [
        AIM,
        GRAVITY,
        { key: "drag", label: "Drag", unit: "/s", min: 0, max: 3, step: 0.05, initial: 0.2 },
        { key: "wind", label: "Wind, felt through drag", unit: "m/s", min: -20, max: 20, step: 0.5, initial: 2 },
        { key: "elasticity", label: "Elasticity", unit: "", min: 0, max: 1, step: 0.05, initial: 0.5 },
    ],
    experiments: [
        { label: "No air: who is exact?", change: { dials: { drag: 0, wind: 0 } } },
        { label: "A game's 60 Hz", change: { dt: 1 / 60 } },
        { label: "Into a gale", change: { dials: { drag: 0.8, wind: -9 } } },
    ],

    pose({ dials }) {
        // The problem `cannon` has the angle and `drag` has the air, so the one gives the other its start.
        const { vx, vy } = startOf({ problem: "cannon", set: { angle: dials.angle } });
        const air = { c: dials.drag, wx: dials.wind };
        return { problem: "drag", set: { vx, vy, gy: -dials.gravity, ...air, ymin: 0, restitution: dials.elasticity } };
    },

    createStage: (player) => new CannonStage(player),
};
