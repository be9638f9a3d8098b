import { drawLandscape } from "../draw/landscape";
import { drawOverlaid } from "../draw/marks";
import { GHOST, INK, MUTED, type Pen } from "../draw/pen";
import { boundsOf, inset, View } from "../draw/view";
import { clamp, multiplesWithin, readable, roundSpacing } from "../numbers";
import type { Player } from "../run/player";
import type { Dial, Gesture, Stage } from "./scene";

export const AIM: Dial = { key: "angle", label: "Angle", unit: "°", min: 1, max: 90, step: 1, initial: 60 };

const ORIGIN = { x: 0, y: 0 };
/** In view whatever the aim, so that the picture holds still while the cannon turns. */
const FIELD = [ORIGIN, { x: 23, y: 9.5 }];
const BARREL = new Path2D("M-12 -9A9 9 0 0 0 -12 9L36 6.5V8.5H42V-8.5H36V-6.5Z");
const ARROW = new Path2D("M-16 0H16M9 -6L16 0L9 6");

export class CannonStage implements Stage {
    readonly action = { label: () => "Fire", perform: () => this.fire() };
    private view?: View;
    private aiming = false;

    constructor(private readonly player: Player) {}

    draw(pen: Pen): void {
        const { run, blend, settings } = this.player;
        const screen = inset(pen.area, 36, 24, 36 * pen.zoom, (pen.narrow ? 30 : 56) * pen.zoom);
        const view = (this.view = View.fitting(boundsOf([...FIELD, ...run.paths[0]]), screen, { x: 0.1, y: 0 }));
        const ground = drawLandscape(pen, view);
        const { x, width } = view.world;
        for (const metres of multiplesWithin(x, x + width - 1, roundSpacing(width, screen.width / 70))) {
            pen.text(`${readable(metres)} m`, { x: view.toScreen({ x: metres, y: 0 }).x, y: ground + 26 * pen.zoom });
        }
        drawWind(pen, settings.dials.wind);

        pen.line(run.paths[0].map(view.toScreen), { stroke: `${GHOST}44`, width: 8 * pen.zoom });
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

    onPointer({ phase, at }: Gesture): void {
        if (phase === "down") this.aiming = true;
        if (!this.aiming || !this.view) return;
        if (phase === "down" || phase === "move") {
            const { x, y } = this.view.toWorld(at);
            this.turnTo((Math.atan2(Math.max(y, 0), x) * 180) / Math.PI);
            return;
        }
        this.aiming = false;
        if (phase === "up") this.fire();
    }

    private turnTo(degrees: number): void {
        this.player.adjust({ dials: { angle: clamp(Math.round(degrees), AIM.min, AIM.max) } });
    }

    private fire(): void {
        this.player.reset();
        this.player.play();
    }
}

function drawWind(pen: Pen, wind: number): void {
    if (wind === 0) return;
    const at = { x: pen.area.width - 34 * pen.zoom, y: 22 * pen.zoom };
    pen.placed(at, pen.zoom, () => pen.shape(ARROW, { stroke: MUTED, width: 2 }), wind < 0 ? Math.PI : 0);
    pen.text(
        `wind ${readable(Math.abs(wind))} m/s`,
        { x: at.x - 26 * pen.zoom, y: at.y },
        { align: "right", size: 13 },
    );
}
