import { BOX, FIRST_BALLS } from "./ball-box";
import { BallsStage } from "./balls-stage";
import { dtStops, restSpeed } from "./common";
import type { Scene } from "./scene";

export const balls: Scene = {
    id: "balls",
    title: "Bouncing balls",
    lesson: "How a method meets the wall matters as much as how it flies: some balls never rest. The rings are the true balls.",
    hint: "Drag a ball to drop or throw it. Or choose with ← →, and lift with Enter; the arrows then move it, Shift and the arrows aim a throw, and Enter lets go.",
    units: { length: "px", energy: "px²/s²", time: " s" },
    size: BOX.width,
    duration: () => 20,
    playSeconds: 20,
    axis: 1,
    law: { formula: "g - c*v", note: () => "The friction sets c." },
    particleName: (particle) => `ball ${particle}`,
    hasBalls: true,
    dt: 1 / 30,
    dtStops: dtStops(1 / 120, 0.2),
    methods: ["euler", "semi-implicit-euler"],
    dials: [
        { key: "gravity", label: "Gravity (0 for billiards)", unit: "px/s²", min: 0, max: 800, step: 10, initial: 300 },
        {
            key: "friction",
            label: "Friction: speed kept per second",
            unit: "",
            min: 0.1,
            max: 1,
            step: 0.01,
            initial: 1,
        },
        { key: "elasticity", label: "Elasticity", unit: "", min: 0, max: 1, step: 0.05, initial: 0.9 },
    ],
    experiments: [
        { label: "Billiards", change: { dials: { gravity: 0, friction: 0.9 } } },
        {
            label: "Perfect bounces",
            change: { methods: ["euler", "trapezoid"], impact: "locate", dials: { elasticity: 1 } },
        },
        { label: "Stuck on whole pixels", change: { dt: 1 / 60, snap: true, dials: { gravity: 0, friction: 0.9 } } },
    ],

    pose({ dials, balls: starts = FIRST_BALLS, impact, snap }) {
        const walls = { xmin: 0, xmax: BOX.width, ymin: 0, ymax: BOX.height, restitution: dials.elasticity };
        const columns = (["x", "y", "vx", "vy"] as const).map(
            (name) => [name, starts.map((ball) => ball[name])] as const,
        );
        return {
            problem: "bounce",
            set: { gy: 0 - dials.gravity, friction: dials.friction, ...walls, rest_speed: restSpeed(dials.gravity) },
            vary: Object.fromEntries(columns),
            impact,
            snap: snap ? 1 : 0,
        };
    },

    createStage: (player) => new BallsStage(player),
};
