// Picking up a ball, carrying it and letting it go.
import type { Pen } from "../draw/pen";
import { gap, nearestWithin, type View } from "../draw/view";
import type { Point } from "../engine/race";
import type { Player } from "../run/player";
import { asStart, BALL_COUNT, BALL_RADIUS, BOX } from "./ball-box";
import { drawBoxes } from "./balls-picture";
import type { Gesture, Stage } from "./scene";

/** A fingertip's reach, in CSS pixels. */
const REACH = 24;
/** A throw takes the pointer's mean velocity over this long. */
const THROW_SECONDS = 0.1;
const KEY_STRIDE = 10;
const ARROWS = new Map([
    ["ArrowLeft", { x: -1, y: 0 }],
    ["ArrowRight", { x: 1, y: 0 }],
    ["ArrowUp", { x: 0, y: 1 }],
    ["ArrowDown", { x: 0, y: -1 }],
]);

interface Grip {
    lane: number;
    at: Point;
    /** Where the pointer has been; absent when the keyboard holds the ball. */
    swing?: { at: Point; seconds: number }[];
}

export class BallsStage implements Stage {
    private views: View[] = [];
    private grip?: Grip;

    constructor(private readonly player: Player) {}

    draw(pen: Pen): void {
        this.views = drawBoxes(pen, this.player, this.grip?.at);
    }

    onKey(key: string): boolean {
        const { player, grip } = this;
        const arrow = ARROWS.get(key);
        if (key === "Enter" && grip) this.release(grip);
        else if (key === "Enter") this.grip = { lane: 0, at: asStart(player.run.lanes[0].track.now[player.focus]) };
        else if (key === "Escape" && grip) this.grip = undefined;
        else if (arrow && grip) {
            grip.at = nearestWithin({ x: grip.at.x + KEY_STRIDE * arrow.x, y: grip.at.y + KEY_STRIDE * arrow.y }, BOX);
        } else if (arrow?.x) player.focus = (player.focus + arrow.x + BALL_COUNT) % BALL_COUNT;
        else return false;
        return true;
    }

    onPointer({ phase, at, seconds }: Gesture): void {
        if (phase === "down") this.grab(at);
        const { grip } = this;
        if (!grip?.swing) return;
        grip.at = nearestWithin(this.views[grip.lane].toWorld(at), BOX);
        grip.swing = [
            ...grip.swing.filter((past) => seconds - past.seconds <= THROW_SECONDS),
            { at: grip.at, seconds },
        ];
        if (phase === "up") this.release(grip);
        if (phase === "cancel") this.grip = undefined;
    }

    private grab(pointer: Point): void {
        const { run, blend } = this.player;
        let nearest = Infinity;
        this.views.forEach((view, lane) => {
            const reach = Math.max(REACH, (BALL_RADIUS * view.screen.width) / view.world.width);
            for (let ball = 0; ball < BALL_COUNT; ball++) {
                const at = run.lanes[lane].track.drawnAt(ball, blend);
                const distance = gap(pointer, view.toScreen(at));
                if (!(distance <= reach && distance < nearest)) continue;
                nearest = distance;
                this.player.focus = ball;
                this.grip = { lane, at, swing: [] };
            }
        });
    }

    /** Every method starts a new run from the box that was touched, so that one command still describes it. */
    private release({ lane, at, swing = [] }: Grip): void {
        const { player } = this;
        const seconds = swing.length > 1 ? swing[swing.length - 1].seconds - swing[0].seconds : 0;
        const speed = (axis: keyof Point): number => (seconds > 0 ? (at[axis] - swing[0].at[axis]) / seconds : 0);
        const thrown = { ...at, vx: speed("x"), vy: speed("y") };
        const { track } = player.run.lanes[lane];
        this.grip = undefined;
        player.load({
            ...player.settings,
            balls: track.now.map((ball, i) => asStart(i === player.focus ? thrown : ball)),
        });
        player.play();
    }
}
