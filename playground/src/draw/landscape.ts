// The backdrop of the scenes that take place over the ground.
import { multiplesWithin, readable, roundSpacing } from "../numbers";
import { GRID, type Pen } from "./pen";
import type { View } from "./view";

/** Sky, lines of height, and the ground below y = 0. Returns the ground's place on the canvas. */
export function drawLandscape(pen: Pen, view: View, airless = false): number {
    const { width, height } = pen.area;
    const ground = view.toScreen({ x: 0, y: 0 }).y;
    const top = view.toWorld({ x: 0, y: 18 * pen.zoom }).y;
    pen.backdrop(airless ? "#dfe1ea" : "#d9ecfb", "#fbfdff");
    for (const metres of multiplesWithin(0, top, roundSpacing(top, height / 55)).slice(1)) {
        const { y } = view.toScreen({ x: 0, y: metres });
        pen.line(
            [
                { x: 0, y },
                { x: width, y },
            ],
            { stroke: GRID },
        );
        pen.text(`${readable(metres)} m`, { x: 8, y: y - 9 * pen.zoom }, { align: "left" });
    }
    pen.box({ x: 0, y: ground, width, height: height - ground }, { fill: airless ? "#dcdcdf" : "#dfebd3" });
    pen.line(
        [
            { x: 0, y: ground },
            { x: width, y: ground },
        ],
        { stroke: airless ? "#9a9ba3" : "#8fae78", width: 2 },
    );
    return ground;
}
