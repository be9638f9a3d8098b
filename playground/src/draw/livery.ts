// How a method is recognised: by the colour that it has everywhere in stepbench, and by shape and dash without colour.
import { builtInMethods, type Method } from "../engine/methods";

const COLOURS = ["#D55E00", "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#882255", "#999933", "#332288"];
/** The figures have a tenth colour, which is too like the fourth to race beside it. */
const COLOURS_IN_FIGURES = 10;

/** SVG paths of radius about 1. */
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

const STAR = "M0 -1.4L.42 -.5L1.35 -.4L.66 .26L.85 1.2L0 .72L-.85 1.2L-.66 .26L-1.35 -.4L-.42 -.5Z";
const OWN_LIVERY: Livery = { colour: "#8A2BE2", marker: STAR, dash: [] };
export const ADAPTIVE_LIVERY: Livery = { colour: "#111827", marker: MARKERS[3], dash: [] };

/** When no other method in the race has its colour or its shape. */
export function usualLivery(method: Method): Livery {
    const index = builtInMethods().indexOf(method);
    if (index < 0) return OWN_LIVERY;
    return {
        colour: COLOURS[Math.min(index % COLOURS_IN_FIGURES, COLOURS.length - 1)],
        marker: MARKERS[index % MARKERS.length],
        dash: DASHES[Math.floor(index / COLOURS_IN_FIGURES) % DASHES.length],
    };
}

/** Each of the wishes that repeats an earlier one gives way to a spare that none has. */
function distinct(wishes: string[], all: string[]): string[] {
    const spares = all.filter((spare) => !wishes.includes(spare));
    return wishes.map((wish, i) => (wishes.indexOf(wish) === i ? wish : (spares.shift() ?? wish)));
}

export function liveriesOf(methods: readonly Method[]): Livery[] {
    const usual = methods.map(usualLivery);
    const colours = distinct(
        usual.map(({ colour }) => colour),
        COLOURS,
    );
    const markers = distinct(
        usual.map(({ marker }) => marker),
        MARKERS,
    );
    return usual.map(({ dash }, i) => ({ colour: colours[i], marker: markers[i], dash }));
}
