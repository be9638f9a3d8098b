// Typesets the lines of a traced step, along one axis. The C code found their pieces, and did the arithmetic.
import type { Part } from "../engine/trace";
import { readable } from "../numbers";

export interface Line {
    formula: string;
    /** The right-hand side in numbers, unless that would only repeat `result`. */
    filled?: string;
    result?: string;
    note?: string;
}

const DIGITS = 5;
const LONG_NUMBER = /\b\d+\.\d{6,}(e[-+]?\d+)?/g;
const NOTES: Partial<Record<Part["role"], string>> = {
    carried: "kept from the last step",
    damping: "the linear damping; b is the rest of the force, so f = b − c·v",
    start: "to start with",
};

export function figure(value: number): string {
    return readable(value, DIGITS);
}

function operand(value: number): string {
    return /[−×]/.test(figure(value)) ? `(${figure(value)})` : figure(value);
}

/** Between numbers, a dot for `times` would look like a decimal point. */
function typeset(text: string, times: string): string {
    const lowered = (digits: string): string => digits.replace(/./g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
    return text
        .replace(LONG_NUMBER, (number) => operand(Number(number)))
        .replace(/\^([23])(?![\d.])/g, (_, power: string) => (power === "2" ? "²" : "³"))
        .replace(/\*\*/g, "^")
        .replace(/\*(?!=)/g, times)
        .replace(/-/g, "−")
        .replace(/\b([a-z])(\d+)\b/g, (_, letter: string, digits: string) => letter + lowered(digits));
}

/** A method calls the whole position x. If `position` is y, then x and x_mid are shown as y and y_mid. */
export function formulaAlong(text: string, position: string): string {
    return typeset(text.replace(/\bx(?=\d*\b|_)/g, position), "·");
}

/** The part's text, with a number in place of each operand. */
function withNumbers({ role, text, offset, operands }: Part, axis: number): string {
    let filled = text;
    for (const piece of [...operands].reverse()) {
        const start = piece.offset - offset;
        const number = (role === "force" ? figure : operand)(piece.value[axis]);
        filled = filled.slice(0, start) + number + filled.slice(start + piece.text.length);
    }
    // v += a is v + (a).
    const plain = filled.replace(/^([^=]*?)\s*([-+*/])=\s*(.*)/s, "$1 $2 ($3)").replace(/^\w+\s*=\s*/, "");
    return typeset(plain, " × ");
}

function isAssignmentOf(line: Part | undefined, call: Part): boolean {
    return line?.operands[0]?.offset === call.offset && line.text.replace(/^\w+\s*=\s*/, "") === call.text;
}

/** What the step is given comes first. A force call has a line of its own, unless it is all that a line assigns. */
export function working(parts: Part[], axis: number, position: string): Line[] {
    const ordered = [
        ...parts.filter(({ role }) => role === "damping"),
        ...parts.filter(({ role }) => role !== "damping"),
    ];
    return ordered.flatMap((part, i) => {
        if (part.role === "force" && isAssignmentOf(ordered[i + 1], part)) return [];
        const source = i > 0 && isAssignmentOf(part, ordered[i - 1]) ? ordered[i - 1] : part;
        const [formula, filled] = [formulaAlong(part.text, position), withNumbers(source, axis)];
        const result = figure(part.value[axis]);
        const isNumber = (text: string): boolean => text === result || text === operand(part.value[axis]);
        return {
            formula,
            filled: source.operands.length > 0 && !isNumber(filled) ? filled : undefined,
            result: source.operands.length === 0 && isNumber(filled) ? undefined : result,
            note: NOTES[part.role] ?? (part.isNeeded ? undefined : "not needed, so a run leaves it out"),
        };
    });
}
