// Writes a traced step's numbers into its method's equations. This only replaces text: the C code did the arithmetic.
import type { Trace } from "../engine/trace";
import { readable } from "../numbers";

export interface Line {
    formula: string;
    /** The right-hand side in numbers, unless that would only repeat `result`. */
    filled?: string;
    result?: string;
}

const NAME = /[a-z]\w*'?/g;
const EQUATION = /^([a-z]\w*'?) = (.+)$/;
/** The arguments may hold one level of brackets. */
const FORCE_CALL = /\bf\(((?:[^()]|\([^()]*\))*)\)/g;
const FUNCTIONS = ["f", "exp", "max"];
const DIGITS = 5;

/** Between numbers, a dot for `times` would look like a decimal point. */
function typeset(formula: string, times: string): string {
    return formula
        .replace(/\*/g, times)
        .replace(/ - /g, " − ")
        .replace(/\b([a-z])'/g, "$1′")
        .replace(/\^2/g, "²")
        .replace(/_m\b/g, "ₘ")
        .replace(/_e\b/g, "ₑ")
        .replace(/\b([a-z])(\d)\b/g, (_, letter: string, digit: string) => letter + "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
}

function operand(value: number): string {
    const text = readable(value, DIGITS);
    return /[−×]/.test(text) ? `(${text})` : text;
}

/** The value of each name in the equations, and the equations with each force call given a name of its own. */
function bind(update: string, trace: Trace, axis: number, t: number, h: number) {
    const { before, after, evaluations } = trace;
    const values = new Map(Object.entries({ t, h, x: before.x[axis], v: before.v[axis] }));
    values.set("x'", after.x[axis]).set("v'", after.v[axis]);
    if (update.includes("next step's a")) values.set("a", trace.carried[axis]);
    if (update.includes("linear damping"))
        values.set("c", evaluations[0].damping).set("b", evaluations[0].undamped[axis]);

    // Newton's method evaluates the force more often than its equations say, so its calls cannot be paired up.
    if (update.match(FORCE_CALL)?.length !== trace.evaluationCount) return { values, named: update };
    let calls = 0;
    const named = update.replace(FORCE_CALL, (_, list: string) => {
        const { x, v, a } = evaluations[calls];
        const [, position, velocity] = list.split(", ");
        values.set(position, x[axis]).set(velocity, v[axis]).set(`force${calls}`, a[axis]);
        return `force${calls++}`;
    });
    for (const [, name, force] of named.matchAll(/([a-z]\w*'?) = (force\d)(?=$|;)/gm)) {
        values.set(name, values.get(force) ?? NaN);
    }
    return { values, named };
}

/** The lines of `update` along one axis. A line of prose stays as it is. */
export function working(update: string, trace: Trace, axis: number, t: number, h: number): Line[] {
    const { values, named } = bind(update, trace, axis, t, h);
    const statements = (text: string): string[] => text.split(/\n|;\s+|, (?=solved by)/);
    const originals = statements(update);

    return statements(named).map((statement, i) => {
        const formula = typeset(originals[i], "·");
        const [, name = "", side = ""] = EQUATION.exec(statement) ?? [];
        const value = values.get(name);
        if (value === undefined) return { formula };

        const words = side.match(NAME) ?? [];
        const fillable = words.length > 1 && words.every((word) => values.has(word) || FUNCTIONS.includes(word));
        const filled = side.replace(NAME, (word) => (values.has(word) ? operand(values.get(word) ?? NaN) : word));
        return { formula, filled: fillable ? typeset(filled, " × ") : undefined, result: readable(value, DIGITS) };
    });
}
