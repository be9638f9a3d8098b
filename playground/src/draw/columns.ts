// Falls side by side: a column for the true motion, and then one for each method.
import type { Point } from "../engine/race";
import { readable } from "../numbers";
import type { Lane, Run } from "../run/run";
import { drawLandscape } from "./landscape";
import { drawMishap, pointBeyond } from "./marks";
import { GHOST, INK, type Pen } from "./pen";
import { cellOf, inset, View } from "./view";

const MOST_STEP_DOTS = 130;

export interface Fall {
    height: number;
    airless?: boolean;
    /** Draws a particle that stands on the origin. */
    drawBody: (particle: number, colour: string) => void;
}

export function drawColumns(pen: Pen, run: Run, blend: number, { height, airless, drawBody }: Fall): void {
    const { narrow } = pen;
    const field = inset(
        pen.area,
        (narrow ? 44 : 66) * pen.zoom,
        4,
        (narrow ? 26 : 48) * pen.zoom,
        (narrow ? 56 : 46) * pen.zoom,
    );
    const view = new View({ x: 0, y: 0, width: 1, height }, field);
    const ground = drawLandscape(pen, view, airless);
    const level = (point: Point): number => view.toScreen(point).y;
    const particles = run.truth.now.length;

    run.truth.now.forEach((_, particle) => {
        const y = level(run.truth.drawnAt(particle, blend));
        pen.line(
            [
                { x: field.x, y },
                { x: pen.area.width, y },
            ],
            { stroke: GHOST, dash: [5, 5] },
        );
    });

    [undefined, ...run.lanes].forEach((lane: Lane | undefined, column, all) => {
        const cell = cellOf(field, column, all.length, 1);
        const middle = cell.x + cell.width / 2;
        const track = lane?.track ?? run.truth;
        const colour = lane ? lane.livery.colour : GHOST;
        const scale = Math.min(pen.zoom, cell.width / (particles > 1 ? 76 : 52));

        for (let particle = 0; particle < particles && !lane?.mishap; particle++) {
            const x = middle + (particle - (particles - 1) / 2) * 40 * scale;
            const at = { x, y: level(track.drawnAt(particle, blend)) };
            if (lane && run.lastStep <= MOST_STEP_DOTS) {
                for (const step of track.drawnTrail(particle, blend))
                    pen.circle({ x, y: level(step) }, 2, { fill: `${colour}99` });
            }
            pen.placed(at, scale, () => drawBody(particle, colour));
            if (lane) pointBeyond(pen, lane.livery, at);
        }
        const centre = { x: middle, y: field.y + field.height / 2 };
        const upright = -Math.PI / 2;
        if (lane) pen.placed(centre, 1, () => drawMishap(pen, lane, { x: 0, y: 0 }), narrow ? upright : 0);

        // A phone's columns are too narrow for their names, which then run up their left edges.
        const name = lane?.name ?? "true motion";
        if (narrow) {
            const type = { colour: INK, align: "left", maxWidth: ground - 20 } as const;
            pen.placed({ x: cell.x + 2, y: ground - 6 }, 1, () => pen.text(name, { x: 0, y: 0 }, type), upright);
        } else {
            const type = { colour: INK, size: 13, bold: true, maxWidth: cell.width + 6 };
            pen.text(name, { x: middle, y: ground + 15 * pen.zoom }, type);
        }
        if (lane?.mishap) return;
        const velocity = track.now[0].vy;
        const [arrow, speed] = [["↓", "", "↑"][Math.sign(velocity) + 1], Math.abs(velocity)];
        const brief = speed < 1e4 ? speed.toFixed(speed < 100 ? 1 : 0) : "";
        const text = narrow ? `${arrow}${brief}` : `${arrow} ${readable(speed, 3, true)} m/s`;
        pen.text(text, { x: middle, y: pen.area.height - 13 * pen.zoom });
    });
    if (narrow) pen.text("m/s", { x: 8, y: pen.area.height - 13 * pen.zoom }, { align: "left" });
}
