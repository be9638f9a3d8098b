import { drawMishap, drawName } from "../draw/marks";
import { GHOST, INK, type Pen, type Rect } from "../draw/pen";
import { cellOf, inset, View } from "../draw/view";
import type { State } from "../engine/race";
import type { Player } from "../run/player";
import { BALL_COUNT, BALL_RADIUS, BOX } from "./ball-box";

const WALLS = inset(BOX, -BALL_RADIUS);
/** The arrow of a throw is as long as the way that the ball would go in this time. */
const AIM_SECONDS = 0.2;
const ARROWHEAD = new Path2D("M-7 -5L0 0L-7 5");
const ROOM = { fill: "#fff", stroke: "#9aa6b4", width: 2, ghost: GHOST, ring: INK };
const TABLE = { fill: "#17493a", stroke: "#7a5230", width: 7, ghost: "#ffffffaa", ring: "#fff" };

/** The grid in which the boxes come out largest; of near equals, the one with fewer columns. */
function arrange(area: Rect, count: number, heading: number): View[] {
    const grids = Array.from({ length: count }, (_, i) =>
        Array.from({ length: count }, (_unused, lane) => {
            const cell = cellOf(area, lane, i + 1, Math.ceil(count / (i + 1)));
            return View.fitting(WALLS, inset(cell, heading, 6, 5));
        }),
    );
    const scale = ([view]: View[]): number => view.screen.width / view.world.width;
    return grids.reduce((best, grid) => (scale(grid) > 1.02 * scale(best) ? grid : best));
}

/** A box for each method, with the true balls as rings. `held` is the chosen ball, if it is in the hand. */
export function drawBoxes(pen: Pen, { run, blend, focus, settings }: Player, held?: State): View[] {
    const look = settings.dials.gravity === 0 ? TABLE : ROOM;
    const views = arrange(inset(pen.area, 5), run.lanes.length, (pen.narrow ? 20 : 28) * pen.zoom);
    pen.backdrop("#eef2f7", "#eef2f7");

    run.lanes.forEach((lane, index) => {
        const view = views[index];
        const scale = view.screen.width / view.world.width;
        const radius = BALL_RADIUS * scale;
        const corner = view.toScreen({ x: WALLS.x, y: WALLS.y + WALLS.height });
        const walls = { ...corner, width: WALLS.width * scale, height: WALLS.height * scale };
        pen.box(inset(walls, -look.width / 2), look, 6);
        drawName(pen, lane, { x: corner.x, y: corner.y - (pen.narrow ? 12 : 17) * pen.zoom }, walls.width + 8);

        for (let ball = 0; ball < BALL_COUNT; ball++) {
            pen.circle(view.toScreen(run.truth.drawnAt(ball, blend)), radius, { stroke: look.ghost, width: 1.2 });
        }
        for (let ball = 0; ball < BALL_COUNT; ball++) {
            const at = view.toScreen(held && ball === focus ? held : lane.track.drawnAt(ball, blend));
            pen.circle(at, radius - 0.5, { fill: lane.livery.colour, stroke: "#fff" });
            pen.circle({ x: at.x - radius / 3, y: at.y - radius / 3 }, radius / 4, { fill: "#ffffff66" });
            if (ball === focus) pen.circle(at, radius + (held ? 6 : 2), { stroke: look.ring, width: 2 });
        }
        if (held && (held.vx || held.vy)) {
            const tip = view.toScreen({ x: held.x + AIM_SECONDS * held.vx, y: held.y + AIM_SECONDS * held.vy });
            const paint = { stroke: look.ring, width: 2 };
            pen.segment(view.toScreen(held), tip, paint);
            pen.placed(tip, 1, () => pen.shape(ARROWHEAD, paint), Math.atan2(-held.vy, held.vx));
        }
        drawMishap(pen, lane, view.toScreen({ x: BOX.width / 2, y: BOX.height / 2 }));
    });
    return views;
}
