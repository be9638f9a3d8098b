// How a method is recognised: by the colour that it has everywhere in stepbench, and by shape and dash without colour.
import type { Method } from "../engine/methods";

const COLOURS = [
    "#D55E00",
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#882255",
    "#999933",
    "#332288",
    "#44AA99",
];

/** SVG paths of radius about 1. Seven shapes and ten colours give every method a pair of its own. */
const MARKERS = [
    "M1 0A1 1 0 1 0 -1 0A1 1 0 1 0 1 0Z",
    "M-.88 -.88H.88V.88H-.88Z",
    "M0 -1.25L1.2 .9H-1.2Z",
    "M0 -1.25L1.25 0L0 1.25L-1.25 0Z",
    "M0 -1.1L1.08 -.32L.66 .95H-.66L-1.08 -.32Z",
    "M0 1.25L1.2 -.9H-1.2Z",
    "M-.42 -1.1H.42V-.42H1.1V.42H.42V1.1H-.42V.42H-1.1V-.42H-.42Z",
];

const DASHES = [[], [9, 5], [2, 5]];

export interface Livery {
    colour: string;
    marker: string;
    dash: number[];
}

export function liveryOf({ index }: Method): Livery {
    return {
        colour: COLOURS[index % COLOURS.length],
        marker: MARKERS[index % MARKERS.length],
        dash: DASHES[Math.floor(index / COLOURS.length) % DASHES.length],
    };
}
