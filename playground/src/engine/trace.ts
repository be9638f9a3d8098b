// Reads what engine/trace.c recorded of one step.
import { doublesAt, textAt, wordsAt } from "./module";

/** A scalar has the same value in each component. */
type Vector = number[];

export interface Phase {
    x: Vector;
    v: Vector;
}

/** In the order of part_role, in integrators/internal/worked_step.h. */
const ROLES = ["carried", "damping", "constant", "start", "step", "force", "operand"] as const;

/** A piece of a method's text, and its value in this step. */
export interface Part {
    role: (typeof ROLES)[number];
    text: string;
    /** Where it is in the whole text. */
    offset: number;
    value: Vector;
    isNeeded: boolean;
    /** Of a line, or of a force call. */
    operands: Part[];
}

export interface Tableau {
    a: number[][];
    b: number[];
    c: number[];
}

export interface Trace {
    before: Phase;
    /** In free flight: before any wall or rounding. */
    after: Phase;
    /** An explicit method has parts, and an implicit one a tableau. */
    parts: Part[];
    tableau?: Tableau;
}

const DOUBLE = Float64Array.BYTES_PER_ELEMENT;
const PART_BYTES = 48;

function numbersAt(pointer: number, count: number): number[] {
    return Array.from(doublesAt(pointer, count));
}

function phaseAt(pointer: number): Phase {
    return { x: numbersAt(pointer, 3), v: numbersAt(pointer + 3 * DOUBLE, 3) };
}

/** Equations are ASCII, so an offset in bytes is also one in characters. */
function readParts(text: string, first: number, count: number): Part[] {
    const parts: Part[] = [];
    for (let pointer = first; pointer < first + count * PART_BYTES; pointer += PART_BYTES) {
        const [offset, length, role, isNeeded] = wordsAt(pointer + 3 * DOUBLE, 4);
        (ROLES[role] === "operand" ? parts[parts.length - 1].operands : parts).push({
            role: ROLES[role],
            text: text.slice(offset, offset + length),
            offset,
            value: numbersAt(pointer, 3),
            isNeeded: isNeeded !== 0,
            operands: [],
        });
    }
    return parts;
}

export function readTrace(pointer: number): Trace {
    const ends = { before: phaseAt(pointer), after: phaseAt(pointer + 6 * DOUBLE) };
    const [text, parts, count, , stages, a, b, c] = wordsAt(pointer + 12 * DOUBLE, 8);
    if (text) return { ...ends, parts: readParts(textAt(text), parts, count) };
    const rows = Array.from({ length: stages }, (_, i) => numbersAt(a + i * stages * DOUBLE, stages));
    return { ...ends, parts: [], tableau: { a: rows, b: numbersAt(b, stages), c: numbersAt(c, stages) } };
}
