// Reads the file of a student's system. The engine reads its equations and works out its numbers.
import { checkedText, linesOf, Mistake } from "../engine/mistake";
import { computeInOrder, withRace } from "../engine/race";

const MODEL_SECTIONS = ["model", "invariants", "exact"];
/** The command that the page shows overrides each of these. Any other would change its numbers, but not the page's. */
const SCENARIO_KEYS = ["t_end", "dt", "method", "rtol", "atol", "reference"];
/** The command line's tables have these columns already. */
const TAKEN = { state: ["method", "dt", "particle", "step", "error"], invariant: ["final", "velocity"] };
/** Phones and word processors have signs of their own for primes and for minus. */
const PLAIN_SIGNS: Record<string, string> = { "’": "'", "′": "'", "″": "''", "−": "-", "–": "-" };

export interface SetLine {
    name: string;
    formula: string;
    line: number;
    value: number;
    /** A number of its own that the system uses, so that a slider can stand for it. */
    isFree: boolean;
}

export interface SystemFile {
    text: string;
    /** For the engine: with the same line numbers, but no comments. */
    model: string;
    equations: string[];
    end: number;
    dt?: { value: number; line: number };
    /** The names in its line `method`. */
    methods: string[];
    /** Its sections, and the keys of its [scenario]. */
    has: Set<string>;
    set: SetLine[];
    /** The positions, their velocities, and then the variables of first order. */
    state: string[];
    positions: number;
    invariants: string[];
}

type Pairs = Map<string, { formula: string; line: number }>;

interface Sections {
    names: string[];
    scenario: Pairs;
    set: Pairs;
    equations: string[];
}

function splitSections(lines: string[]): Sections {
    const found: Sections = { names: [], scenario: new Map(), set: new Map(), equations: [] };
    let section = "";
    lines.forEach((text, index) => {
        const refuse = (reason: string, word = text): never => {
            throw new Mistake(reason, index + 1, word);
        };
        if (text.startsWith("[")) {
            section = text.endsWith("]") ? text.slice(1, -1).trim().toLowerCase() : refuse("this lacks its closing ]");
            if (!["scenario", "set", ...MODEL_SECTIONS].includes(section))
                refuse("the page has the sections [scenario], [model], [set], [invariants] and [exact]");
            found.names.push(section);
        } else if (text && !section) {
            refuse("this comes before any section; put [model] above it");
        } else if (text && section === "model") {
            found.equations.push(text);
        } else if (text && (section === "scenario" || section === "set")) {
            const equals = text.indexOf("=");
            const typed = equals > 0 ? text.slice(0, equals).trim() : refuse("this is not NAME = VALUE");
            const key = section === "set" ? typed : typed.toLowerCase().replace("-", "_");
            if (section === "scenario" && !SCENARIO_KEYS.includes(key))
                refuse(`on the page, [scenario] takes only ${SCENARIO_KEYS.join(", ")}`, typed);
            if (found[section].has(key)) refuse("this is repeated", typed);
            found[section].set(key, { formula: text.slice(equals + 1).trim(), line: index + 1 });
        }
    });
    return found;
}

/** Gives a mistake in a setting that setting's line. */
function among<Result>(pairs: Pairs, call: () => Result): Result {
    try {
        return call();
    } catch (error) {
        if (error instanceof Mistake && error.setting !== undefined) error.line = pairs.get(error.setting)?.line ?? 0;
        throw error;
    }
}

function readTime(scenario: Pairs, key: string): { value: number; line: number } | undefined {
    const pair = scenario.get(key);
    if (!pair) return undefined;
    const formula = pair.formula.replace(/^(.*[\d. ])hz$/i, "1/($1)").replace(/^(.*[\d. ])ms$/i, "($1)/1000");
    const [value] = among(scenario, () => computeInOrder([[key, formula]]));
    if (!(value >= 1e-15 && value <= 1e15)) throw new Mistake("this must lie between 1e-15 and 1e15", pair.line, key);
    return { value, line: pair.line };
}

function namesIn(text: string): string[] {
    return text.match(/(?<![\w.])[A-Za-z_]\w*'*/g) ?? [];
}

/** Throws a Mistake. */
export function readSystem(text: string): SystemFile {
    const plain = checkedText(text).replace(/[’′″−–]/g, (sign) => PLAIN_SIGNS[sign]);
    const lines = linesOf(plain).map((line) =>
        line
            .replace(/(^|[ \t\]])[#;].*/s, "$1")
            .replace(/^[ \t]+/, "")
            .trimEnd(),
    );
    const { names, scenario, set, equations } = splitSections(lines);
    const model = lines.join("\n");
    // The page has no use for a tolerance, but its command would refuse a bad one.
    for (const key of ["rtol", "atol"]) {
        const pair = scenario.get(key);
        if (pair && pair.formula !== "auto" && !(Number(pair.formula) > 0))
            throw new Mistake("this must be a number above zero", pair.line, key);
    }

    const values = among(set, () => computeInOrder([...set].map(([name, { formula }]) => [name, formula])));
    const pose = {
        problem: "model",
        model,
        set: Object.fromEntries([...set.keys()].map((name, i) => [name, values[i]])),
    };
    const shape = among(set, () =>
        withRace(pose, 1, 0, ({ columns, stateSize, positions }) => ({
            state: columns.slice(0, stateSize),
            invariants: columns.slice(stateSize, -1),
            positions,
        })),
    );
    const taken = [...shape.state, ...shape.invariants].find(
        (name) => TAKEN.state.includes(name) || (TAKEN.invariant.includes(name) && shape.invariants.includes(name)),
    );
    if (taken) {
        const line = 1 + lines.findIndex((each) => namesIn(each)[0]?.replace(/'/g, "") === taken);
        throw new Mistake("this would repeat a column of the results; choose another name", line, taken);
    }

    const read = new Set(lines.flatMap((line) => namesIn(line.slice(line.indexOf("=") + 1))));
    const isUsed = (name: string): boolean => read.has(name) || name.endsWith("'") || shape.state.includes(name);
    return {
        ...shape,
        text,
        model,
        equations,
        end: readTime(scenario, "t_end")?.value ?? 10,
        dt: readTime(scenario, "dt"),
        methods: scenario.get("method")?.formula.split(/\s*,\s*/) ?? [],
        has: new Set([...names, ...scenario.keys()]),
        set: [...set].map(([name, pair], i) => ({
            ...pair,
            name,
            value: values[i],
            isFree: isUsed(name) && !namesIn(pair.formula).some((other) => set.has(other)),
        })),
    };
}
