import { drawMarker, drawMishap, drawName, GHOST_PAINT, pointBeyond } from "../draw/marks";
import { GRID, type Pen } from "../draw/pen";
import { cellOf, inset, View } from "../draw/view";
import { CORE_METHODS } from "../engine/methods";
import type { Point } from "../engine/race";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import { dtStops, METRES } from "./common";
import type { Scene } from "./scene";

const TURNS = 14;
const POINTS_PER_TURN = 12;

function coil(from: Point, to: Point, radius: number): Point[] {
    const count = TURNS * POINTS_PER_TURN;
    const turns = Array.from({ length: count + 1 }, (_, i) => ({
        x: from.x + (to.x - from.x) * (0.05 + (0.85 * i) / count),
        y: from.y + radius * Math.sin((2 * Math.PI * i) / POINTS_PER_TURN),
    }));
    return [from, ...turns, to];
}

function draw(pen: Pen, { run, blend }: Player): void {
    const { narrow } = pen;
    const field = inset(pen.area, 10, 10, 28 * pen.zoom, narrow ? 14 : 190 * pen.zoom);
    const view = new View({ x: -3.3, y: 0, width: 6.6, height: 1 }, field);
    pen.backdrop("#f3f6fa", "#fbfdff");
    for (let metres = -3; metres <= 3; metres++) {
        const { x } = view.toScreen({ x: metres, y: 0 });
        pen.line(
            [
                { x, y: field.y },
                { x, y: field.y + field.height },
            ],
            { stroke: GRID, width: metres ? 1 : 3 },
        );
        pen.text(`${readable(metres)} m`, { x, y: pen.area.height - 14 * pen.zoom });
    }
    pen.box({ ...field, x: field.x - 6, width: 6 }, { fill: "#8793a1" }, 3);

    run.lanes.forEach((lane, row) => {
        const cell = cellOf(field, row, 1, run.lanes.length);
        const y = cell.y + cell.height * (narrow ? 0.68 : 0.5);
        const radius = Math.min(14 * pen.zoom, cell.height / 4.5);
        const place = (point: Point): Point => ({ x: view.toScreen(point).x, y });
        drawName(pen, lane, narrow ? { x: field.x + 6, y: cell.y + 5 } : { x: 16, y }, 165 * pen.zoom);
        pen.circle(place(run.truth.drawnAt(0, blend)), 1.55 * radius, GHOST_PAINT);

        // A spring that has blown up is drawn snapped.
        const mass = lane.mishap ? { x: field.x + field.width / 12, y } : place(lane.track.drawnAt(0, blend));
        pen.clipped(field, () => {
            pen.line(coil({ x: field.x, y }, mass, 0.7 * radius), {
                stroke: `${lane.livery.colour}bb`,
                width: 2,
            });
            if (!lane.mishap) drawMarker(pen, lane.livery, mass, radius);
        });
        pointBeyond(pen, lane.livery, mass, field);
        drawMishap(pen, lane, { x: mass.x + 46 * pen.zoom, y });
    });
}

export const spring: Scene = {
    id: "spring",
    title: "Spring",
    lesson: "The true spring swings for ever. Euler gains energy at any step. Semi-implicit Euler and RK4 explode only past a limit.",
    hint: "Raise the time step slowly. At a stiffness of 25, semi-implicit Euler lasts until 0.4 s.",
    units: METRES,
    size: 1,
    duration: () => 15,
    playSeconds: 15,
    axis: 0,
    law: { formula: "-k*x - c*v" },
    dt: 0.04,
    dtStops: dtStops(1 / 240, 0.7),
    methods: CORE_METHODS,
    dials: [
        { key: "stiffness", label: "Stiffness per unit mass", unit: "/s²", min: 1, max: 100, step: 1, initial: 25 },
        { key: "drag", label: "Drag", unit: "/s", min: 0, max: 5, step: 0.05, initial: 0 },
    ],
    experiments: [
        { label: "Just stable", change: { dt: 0.39, methods: ["semi-implicit-euler", "rk4", "velocity-verlet"] } },
        { label: "Just past it", change: { dt: 0.41, methods: ["semi-implicit-euler", "rk4", "velocity-verlet"] } },
        {
            label: "Implicit never explodes",
            change: { dt: 0.6, methods: ["rk4", "backward-euler", "implicit-midpoint"] },
        },
    ],
    pose: ({ dials }) => ({ problem: "spring", set: { k: dials.stiffness, c: dials.drag } }),
    createStage: (player) => ({ draw: (pen) => draw(pen, player) }),
};
