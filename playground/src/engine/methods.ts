import { check, checkedText, linesOf, Mistake } from "./mistake";
import { native, textAt, withRoom, withTexts, wordsAt } from "./module";
import { CALL_LIMIT, limited } from "./work";

export interface Method {
    pointer: number;
    /** What settings and links call it. */
    id: string;
    /** A student's own may be any text. */
    name: string;
    summary: string;
}

export const CORE_METHODS = ["euler", "semi-implicit-euler", "trapezoid", "euler-richardson", "rk4"];

/** The id of the student's method. It is also the name of its file, and its own name unless its text gives one. */
export const OWN = "my-method";

const registry: Method[] = [];

function describe(pointer: number, id?: string): Method {
    const name = textAt(native.method_name(pointer));
    return { pointer, id: id ?? name, name, summary: textAt(native.method_summary(pointer)) };
}

export function builtInMethods(): readonly Method[] {
    while (native.method_at(registry.length)) registry.push(describe(native.method_at(registry.length)));
    return registry;
}

/** By name or alias. */
export function findMethod(name: string): Method | undefined {
    const pointer = withTexts([name], (text) => native.method_find(text));
    return builtInMethods().find((method) => method.pointer === pointer);
}

/** Without repeats, in the registry's order, and with the student's own last. */
export function inOrder(ids: readonly string[]): string[] {
    return [...builtInMethods().map(({ id }) => id), OWN].filter((id) => ids.includes(id));
}

/** A built-in method as a file to edit. A tableau's nodes are left out, since they follow from its rows. */
export function starterText({ pointer, name }: Method): string {
    const equations = textAt(native.method_equations(pointer)).replace(/^(\[tableau\]\n)c = .*\n/m, "$1");
    return `# From ${name}\n${equations.startsWith("[") ? "" : "[step]\n"}${equations}\n`;
}

/** Runs and studies share a method, and each holds it for as long as it needs it. */
const unheld = new FinalizationRegistry((pointer: number) => native.method_destroy(pointer));

/** Throws a Mistake. */
export function readMethod(typed: string): Method {
    const text = checkedText(typed);
    const pointer = withRoom((made) => {
        const read = (source: number, name: number) =>
            limited(CALL_LIMIT, () => native.method_read(source, name, made));
        check(withTexts([text, OWN], read), text);
        return wordsAt(made, 1)[0];
    });
    const method = describe(pointer, OWN);
    unheld.register(method, pointer);
    const line = 1 + linesOf(text).findIndex((each) => /^\s*name\s*=/i.test(each));
    if (method.name.length > 60) throw new Mistake("the page takes a name of at most 60 characters", line);
    if (findMethod(method.name.toLowerCase()) || /^(reference$|gsl-)/i.test(method.name))
        throw new Mistake("stepbench has this name already; choose another", line, method.name);
    return method;
}
