// Falls side by side: a column for the true motion, and then one for each method.
import type { Point } from "../engine/race";
import { readable } from "../numbers";
import type { Lane, Run } from "../run/run";
import { drawLandscape } from "./landscape";
import { liveryOf } from "./livery";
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
    const field = inset(pen.area, 66 * pen.zoom, 4, (narrow ? 58 : 48) * pen.zoom, 46 * pen.zoom);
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
        const colour = lane ? liveryOf(lane.method).colour : GHOST;
        const scale = Math.min(pen.zoom, cell.width / (particles > 1 ? 76 : 52));

        for (let particle = 0; particle < particles && !lane?.mishap; particle++) {
            const x = middle + (particle - (particles - 1) / 2) * 40 * scale;
            const at = { x, y: level(track.drawnAt(particle, blend)) };
            if (lane && run.lastStep <= MOST_STEP_DOTS) {
                for (const step of track.drawnTrail(particle, blend))
                    pen.circle({ x, y: level(step) }, 2, { fill: `${colour}99` });
            }
            pen.placed(at, scale, () => drawBody(particle, colour));
            if (lane) pointBeyond(pen, lane.method, at);
        }
        if (lane) drawMishap(pen, lane, { x: middle, y: field.y + field.height / 2 });

        const name = lane?.method.name ?? "true motion";
        const lines = narrow ? name.split(/[- ](?=[^- ]+$)/) : [name];
        const maxWidth = cell.width - 4;
        const type = { colour: INK, size: narrow ? 10 : 13, bold: true, maxWidth };
        lines.forEach((line, row) => pen.text(line, { x: middle, y: ground + (15 + 13 * row) * pen.zoom }, type));
        if (lane?.mishap) return;
        const velocity = track.now[0].vy;
        const speed = `${["↓ ", "", "↑ "][Math.sign(velocity) + 1]}${readable(Math.abs(velocity), 3, true)} m/s`;
        pen.text(speed, { x: middle, y: pen.area.height - 14 * pen.zoom }, { size: narrow ? 10 : 12, maxWidth });
    });
}
