import { drawLandscape } from "../draw/landscape";
import { drawMarker, drawOverlaid, GHOST_PAINT } from "../draw/marks";
import { GHOST, INK, MUTED, type Pen } from "../draw/pen";
import { boundsOf, inset, View } from "../draw/view";
import { clamp, multiplesWithin, readable, roundSpacing } from "../numbers";
import type { Player } from "../run/player";
import type { Caption, Dial, Gesture, Stage } from "./scene";

export const AIM: Dial = { key: "angle", label: "Angle", unit: "°", min: 1, max: 90, step: 1, initial: 60 };

const ORIGIN = { x: 0, y: 0 };
/** In view whatever the aim, so that the picture holds still while the cannon turns. */
const FIELD = [ORIGIN, { x: 23, y: 9.5 }];
const BARREL = new Path2D("M-12 -9A9 9 0 0 0 -12 9L36 6.5V8.5H42V-8.5H36V-6.5Z");
const ARROW = new Path2D("M-16 0H16M9 -6L16 0L9 6");

export class CannonStage implements Stage {
    readonly action = { label: () => "Fire", perform: () => this.fire() };
    private view?: View;
    /** During a drag: the angle to go back to if it turns out to be a scroll. */
    private angleBefore?: number;

    constructor(private readonly player: Player) {}

    draw(pen: Pen): void {
        const { run, blend, settings } = this.player;
        const screen = inset(pen.area, 36, 24, 36 * pen.zoom, (pen.narrow ? 30 : 56) * pen.zoom);
        const [path] = run.path.points;
        // A view that followed the shot during a drag would move the cannon from under the pointer.
        if (!this.view || this.angleBefore === undefined)
            this.view = View.fitting(boundsOf([...FIELD, ...path]), screen, { x: 0.1, y: 0 });
        const { view } = this;
        const ground = drawLandscape(pen, view);
        const { x, width } = view.world;
        for (const metres of multiplesWithin(x, x + width - 1, roundSpacing(width, screen.width / 70))) {
            pen.text(`${readable(metres)} m`, { x: view.toScreen({ x: metres, y: 0 }).x, y: ground + 26 * pen.zoom });
        }
        drawWind(pen, settings.dials.wind, ground);

        for (const [lane, landing] of run.landings) {
            const at = view.toScreen({ x: landing.x, y: 0 });
            const below = { x: at.x, y: at.y + 11 * pen.zoom };
            pen.segment(at, below, { stroke: lane?.livery.colour ?? GHOST, width: 2 });
            if (lane) drawMarker(pen, lane.livery, below, 4.5 * pen.zoom);
            else pen.circle(below, 7 * pen.zoom, GHOST_PAINT);
        }

        pen.line(path.map(view.toScreen), { stroke: `${GHOST}44`, width: 8 * pen.zoom });
        drawOverlaid(pen, view, run, blend);
        const pivot = view.toScreen(ORIGIN);
        const size = pen.zoom * Math.min(1, pen.area.width / 600);
        pen.placed(pivot, size, () => pen.shape(BARREL, { fill: "#36414f" }), (-settings.dials.angle * Math.PI) / 180);
        pen.circle(pivot, 11 * size, { fill: "#b08652", stroke: INK, width: 2.5 * size });
        pen.circle(pivot, 3 * size, { fill: INK });
    }

    onKey(key: string): boolean {
        const { angle } = this.player.settings.dials;
        if (key === "ArrowUp") this.turnTo(angle + 1);
        else if (key === "ArrowDown") this.turnTo(angle - 1);
        else if (key === "Enter") this.fire();
        else return false;
        return true;
    }

    captions(): Caption[] {
        const { lanes, landings } = this.player.run;
        const ranges = [undefined, ...lanes].flatMap((lane) => {
            const landing = landings.get(lane);
            return landing ? { text: `${lane ? "" : "true "}${readable(landing.x, 4, true)} m`, about: lane } : [];
        });
        return ranges.length > 0 ? [{ text: "Range:" }, ...ranges] : [];
    }

    onPointer({ phase, at, hasMoved, byFinger }: Gesture): void {
        if (phase === "down") this.angleBefore = this.player.settings.dials.angle;
        if (this.angleBefore === undefined || !this.view) return;
        const { x, y } = this.view.toWorld(at);
        // A finger that has just come down may be about to scroll.
        if (phase === "cancel") this.turnTo(this.angleBefore);
        else if (hasMoved || !byFinger || phase === "up") this.turnTo((Math.atan2(Math.max(y, 0), x) * 180) / Math.PI);
        if (phase === "up" || phase === "cancel") this.angleBefore = undefined;
        if (phase === "up") this.fire();
    }

    private turnTo(degrees: number): void {
        const angle = clamp(Math.round(degrees), AIM.min, AIM.max);
        if (angle !== this.player.settings.dials.angle) this.player.adjust({ dials: { angle } });
    }

    private fire(): void {
        this.player.reset();
        this.player.play();
    }
}

function drawWind(pen: Pen, wind: number, ground: number): void {
    if (wind === 0) return;
    const at = { x: pen.area.width - 34 * pen.zoom, y: pen.narrow ? 0.4 * ground : 52 * pen.zoom };
    pen.placed(at, pen.zoom, () => pen.shape(ARROW, { stroke: MUTED, width: 2 }), wind < 0 ? Math.PI : 0);
    pen.text(
        `wind ${readable(Math.abs(wind))} m/s`,
        { x: at.x - 26 * pen.zoom, y: at.y },
        { align: "right", size: 13 },
    );
}
