import { CORE_METHODS } from "../engine/methods";
import { TRUTH, withRace, type Pose } from "../engine/race";
import type { Settings } from "../run/settings";
import { AIM, CannonStage } from "./cannon-stage";
import { dtStops, GRAVITY, METRES, restSpeed } from "./common";
import type { Scene } from "./scene";

const SHORTEST_RUN = 3.6;
/** Straight up at the weakest gravity, a shot takes 30 s. */
const LONGEST_FLIGHT = 32;

function flight({ dials }: Settings): Pose {
    // The problem `cannon` has the angle and `drag` has the air, so the one gives the other its start.
    const [{ vx, vy }] = withRace({ problem: "cannon", set: { angle: dials.angle } }, 1, 0, (race) => race.read(TRUTH));
    return { problem: "drag", set: { vx, vy, gy: -dials.gravity, c: dials.drag, wx: dials.wind }, stop: "y < 0" };
}

/** A quarter more than the true flight, and two steps, for the methods that land late. */
function duration(settings: Settings): number {
    const landing = withRace(flight(settings), 1, LONGEST_FLIGHT, (race) => race.stopTime(TRUTH));
    return Math.max(SHORTEST_RUN, 1.25 * landing + 2 * settings.dt);
}

export const cannon: Scene = {
    id: "cannon",
    title: "Cannon",
    lesson: "A shot at 15 m/s. Euler moves with the old velocity and flies too high; semi-implicit Euler, with the new one, falls short.",
    hint: "↑ and ↓ turn the cannon, and Enter fires. Or drag to aim, and let go.",
    units: METRES,
    size: 20,
    duration,
    playSeconds: SHORTEST_RUN / 0.75,
    showsWholeRun: true,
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

    flight,
    pose(settings) {
        const { gravity, elasticity } = settings.dials;
        const ground = { ymin: 0, restitution: elasticity, rest_speed: restSpeed(gravity) };
        return { problem: "drag", set: { ...flight(settings).set, ...ground } };
    },

    createStage: (player) => new CannonStage(player),
};
