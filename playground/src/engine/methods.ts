import { native, textAt } from "./module";

export interface Method {
    /** Its place in the library's registry. */
    index: number;
    name: string;
    summary: string;
}

export const CORE_METHODS = ["euler", "semi-implicit-euler", "trapezoid", "euler-richardson", "rk4"];

const registry: Method[] = [];

export function allMethods(): readonly Method[] {
    for (let index = registry.length; native.method_name(index); index++) {
        registry.push({
            index,
            name: textAt(native.method_name(index)),
            summary: textAt(native.method_summary(index)),
        });
    }
    return registry;
}

/** In the registry's order. */
export function methodsNamed(names: readonly string[]): Method[] {
    return allMethods().filter((method) => names.includes(method.name));
}
