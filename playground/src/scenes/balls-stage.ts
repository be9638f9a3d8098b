// Picking up a ball, carrying it and letting it go.
import type { Pen } from "../draw/pen";
import { gap, nearestWithin, type View } from "../draw/view";
import type { Point, State } from "../engine/race";
import type { Player } from "../run/player";
import { asStart, BALL_COUNT, BALL_RADIUS, BOX } from "./ball-box";
import { drawBoxes } from "./balls-picture";
import type { Gesture, Stage } from "./scene";

/** A fingertip's reach, in CSS pixels. */
const REACH = 18;
/** A throw takes the pointer's mean velocity over this long. */
const THROW_SECONDS = 0.1;
/** What one press of an arrow adds to the place, or to the velocity. */
const [KEY_STRIDE, KEY_SPEED] = [10, 50];
const ARROWS = new Map([
    ["ArrowLeft", { x: -1, y: 0 }],
    ["ArrowRight", { x: 1, y: 0 }],
    ["ArrowUp", { x: 0, y: 1 }],
    ["ArrowDown", { x: 0, y: -1 }],
]);

interface Grip {
    lane: number;
    /** Absent until the pointer has moved, since a click only chooses a ball. */
    ball?: State;
    /** Where the pointer has been, even beyond the walls; absent when the keyboard holds the ball. */
    swing?: { at: Point; seconds: number }[];
}

export class BallsStage implements Stage {
    private views: View[] = [];
    private grip?: Grip;

    constructor(private readonly player: Player) {}

    draw(pen: Pen): void {
        this.views = drawBoxes(pen, this.player, this.grip?.ball);
    }

    holds(): boolean {
        return this.grip?.swing !== undefined;
    }

    onKey(key: string, shifted: boolean): boolean {
        const { player, grip } = this;
        const arrow = ARROWS.get(key);
        const ball = grip?.ball;
        if (key === "Enter" && grip) this.release(grip);
        else if (key === "Enter")
            this.grip = { lane: 0, ball: asStart({ ...player.run.lanes[0].track.now[player.focus], vx: 0, vy: 0 }) };
        else if (key === "Escape" && grip) this.grip = undefined;
        else if (arrow && ball && shifted)
            grip.ball = asStart({ ...ball, vx: ball.vx + KEY_SPEED * arrow.x, vy: ball.vy + KEY_SPEED * arrow.y });
        else if (arrow && ball)
            grip.ball = asStart({ ...ball, x: ball.x + KEY_STRIDE * arrow.x, y: ball.y + KEY_STRIDE * arrow.y });
        else if (arrow?.x) player.focus = (player.focus + arrow.x + BALL_COUNT) % BALL_COUNT;
        else return false;
        return true;
    }

    onPointer({ phase, at, seconds, hasMoved }: Gesture): void {
        if (phase === "down") this.grab(at);
        const { grip } = this;
        if (!grip?.swing) return;
        const pointer = this.views[grip.lane].toWorld(at);
        if (hasMoved) grip.ball = { ...nearestWithin(pointer, BOX), vx: 0, vy: 0 };
        grip.swing = [
            ...grip.swing.filter((past) => seconds - past.seconds <= THROW_SECONDS),
            { at: pointer, seconds },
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
                this.grip = { lane, swing: [] };
            }
        });
    }

    /** Every method starts a new run from the box that was touched, so that one command still describes it. */
    private release({ lane, ball, swing = [] }: Grip): void {
        const { player } = this;
        this.grip = undefined;
        if (!ball) return;
        const [first, last] = [swing[0], swing[swing.length - 1]];
        const seconds = swing.length > 1 ? last.seconds - first.seconds : 0;
        const speed = (axis: keyof Point): number => (last.at[axis] - first.at[axis]) / seconds;
        const thrown = seconds > 0 ? { ...ball, vx: speed("x"), vy: speed("y") } : ball;
        const { track } = player.run.lanes[lane];
        player.load({
            ...player.settings,
            balls: track.now.map((other, i) => asStart(i === player.focus ? thrown : other)),
        });
        player.play();
    }
}
