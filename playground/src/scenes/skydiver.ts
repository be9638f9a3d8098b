import { drawColumns } from "../draw/columns";
import type { Pen } from "../draw/pen";
import { CORE_METHODS } from "../engine/methods";
import { roundTo } from "../numbers";
import type { Player } from "../run/player";
import { dtStops, GRAVITY, METRES } from "./common";
import type { Dial, Scene, Stage } from "./scene";

const HEIGHT = 300;
const DURATION = 24;
const NEVER = 1000;
const OPENS: Dial = {
    key: "opens",
    label: "Parachute opens at",
    unit: "s",
    min: 0,
    max: DURATION,
    step: 0.1,
    initial: DURATION,
    atMax: "your signal",
};

const FALLING = new Path2D("M0 -19V-9M-10 -25L-6 -18H6L10 -25M-8 -1L0 -9L8 -1");
const HANGING = new Path2D("M0 -19V-9M-7 -26L-4 -18H4L7 -26M-3 -1L0 -9L3 -1");
const CANOPY = new Path2D("M-22 -44C-20 -66 20 -66 22 -44Q15 -49 7 -44Q0 -49 -7 -44Q-15 -49 -22 -44Z");
const CORDS = new Path2D("M-22 -44L-7 -26V-44M22 -44L7 -26V-44");

function drawDiver(pen: Pen, open: boolean, colour: string): void {
    if (open) {
        pen.shape(CORDS, { stroke: colour });
        pen.shape(CANOPY, { fill: colour });
    }
    pen.shape(open ? HANGING : FALLING, { stroke: colour, width: 3 });
    pen.circle({ x: 0, y: -24 }, 4, { fill: colour });
}

function createStage(player: Player): Stage {
    const isOpen = (): boolean =>
        player.settings.dials.opens < OPENS.max && player.run.t >= player.settings.dials.opens;
    const isOver = (): boolean => isOpen() || player.run.finished;
    const perform = (): void => {
        if (isOver()) {
            player.load({ ...player.settings, dials: { ...player.settings.dials, opens: OPENS.max } });
        } else {
            // Just after the steps already taken, which therefore stay as they were.
            player.adjust({
                dials: { opens: Math.min(roundTo(player.run.t + OPENS.step, 1), player.settings.dials.opens) },
            });
        }
        player.play();
    };
    return {
        action: { label: () => (isOver() ? "Jump again" : "Open the parachute"), perform },
        draw: (pen) =>
            drawColumns(pen, player.run, player.blend, {
                height: HEIGHT,
                drawBody: (_, colour) => drawDiver(pen, isOpen(), colour),
            }),
        onKey(key) {
            if (key === "Enter") perform();
            return key === "Enter";
        },
        onPointer({ phase, hasMoved }) {
            if (phase === "up" && !hasMoved && !isOver()) perform();
        },
    };
}

export const skydiver: Scene = {
    id: "skydiver",
    title: "Skydiver",
    lesson: "A step that is short enough for free fall can be too long once the parachute multiplies the drag. Watch who is thrown back up.",
    hint: "Press Enter, or tap the sky, to open the parachute.",
    units: METRES,
    size: HEIGHT,
    duration: () => DURATION,
    playSeconds: DURATION / 1.25,
    axis: 1,
    law: {
        formula: "g - c*v",
        note: ({ dials }) =>
            `${dials.opens < OPENS.max ? `From t = ${dials.opens} on` : "Once the parachute opens"}, c is ${dials.canopy}.`,
    },
    dt: 0.7,
    dtStops: dtStops(1 / 60, 1.5),
    methods: CORE_METHODS,
    dials: [
        OPENS,
        GRAVITY,
        { key: "drag", label: "Drag in free fall", unit: "/s", min: 0, max: 1, step: 0.01, initial: 0.18 },
        { key: "canopy", label: "Drag under the parachute", unit: "/s", min: 0.5, max: 5, step: 0.1, initial: 2 },
    ],
    experiments: [
        { label: "A safe step", change: { dt: 0.1, dials: { opens: 8 } } },
        { label: "Past the limit", change: { dt: 1.1, dials: { opens: 5 } } },
        {
            label: "Implicit is calm",
            change: { dt: 1.1, methods: ["euler", "rk4", "backward-euler"], dials: { opens: 5 } },
        },
    ],

    pose: ({ dials }) => ({
        problem: "skydiver",
        set: {
            y: HEIGHT,
            gy: -dials.gravity,
            c: dials.drag,
            c_open: dials.canopy,
            t_open: dials.opens < OPENS.max ? dials.opens : NEVER,
            ymin: 0,
            restitution: 0,
        },
    }),

    createStage,
};
