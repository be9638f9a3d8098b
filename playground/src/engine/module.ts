// The WebAssembly module, and the passing of text and numbers through its memory.
import bytes from "engine.wasm";

/** What playground/engine exports. A pointer is a byte offset into `memory`, and 0 is NULL. */
interface Exports {
    memory: WebAssembly.Memory;
    __stack_pointer: { value: number };
    _initialize(): void;
    malloc(size: number): number;
    free(pointer: number): void;
    work_done(): number;
    work_allow(blocks: number): void;
    last_mistake(): number;

    method_at(index: number): number;
    method_find(name: number): number;
    method_read(text: number, name: number, made: number): number;
    method_destroy(method: number): void;
    method_name(method: number): number;
    method_summary(method: number): number;
    method_equations(method: number): number;
    method_proved_order(method: number): number;
    method_is_runge_kutta(method: number): number;
    method_is_stable(method: number, h: number, real: number, imaginary: number): number;
    order_create(race: number, method: number): number;
    order_continue(study: number): number;
    order_destroy(study: number): void;

    race_create(dt: number, end: number): number;
    race_destroy(race: number): void;
    race_assign(race: number, name: number, count: number): number;
    race_compute(race: number, formula: number, value: number): number;
    race_pose(race: number, problem: number, model: number, stop: number): number;
    race_check_truth(race: number): number;
    race_admits(race: number, method: number): number;
    race_enter(race: number, method: number, impact: number, snap: number): number;
    race_step_truth(race: number): void;
    race_step_lane(race: number, lane: number): void;
    race_failure(race: number, lane: number): number;
    race_largest_error(race: number, lane: number): number;
    race_stop_time(race: number, lane: number): number;
    race_evaluations(race: number, lane: number): number;
    race_has_closed_form(race: number): number;
    race_extent(race: number): number;
    race_steps(race: number): number;
    race_particles(race: number): number;
    race_positions(race: number): number;
    race_state_size(race: number): number;
    race_column(race: number, place: number): number;
    race_read(race: number, lane: number): number;
    race_parameter(race: number, particle: number, name: number): number;
    race_trace(race: number, lane: number, particle: number): number;
    race_eigenvalues(race: number, particle: number): number;
    race_adapt(race: number, method: number, rtol: number): number;
    race_adaptive_steps(): number;
}

export let native: Exports;

/** How engine/meter.c leaves a call. */
export class OutOfWork extends Error {}

/** The module links against files, and against the part of a reference that needs GSL, but never uses either. */
const absent = new Proxy<WebAssembly.ModuleImports>(
    {},
    {
        get: (_, name: string) => () => {
            if (name !== "sb_numerical_destroy") throw new Error(`the engine asked for ${name}, which the page lacks`);
        },
    },
);

export async function loadModule(): Promise<void> {
    const page = {
        out_of_work(): never {
            throw new OutOfWork();
        },
    };
    const { instance } = await WebAssembly.instantiate(bytes, { page, env: absent, wasi_snapshot_preview1: absent });
    native = instance.exports as unknown as Exports;
    native._initialize();
}

export function textAt(pointer: number): string {
    const rest = new Uint8Array(native.memory.buffer, pointer);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}

/** A view, which is good only until the next call into the module. */
export function doublesAt(pointer: number, count: number): Float64Array {
    return new Float64Array(native.memory.buffer, pointer, count);
}

/** Likewise, of C's ints and pointers. */
export function wordsAt(pointer: number, count: number): Uint32Array {
    return new Uint32Array(native.memory.buffer, pointer, count);
}

/** Lends `use` a copy of each text. */
export function withTexts<Result>(texts: string[], use: (...pointers: number[]) => Result): Result {
    const pointers = texts.map((text) => {
        const encoded = new TextEncoder().encode(`${text}\0`);
        const pointer = native.malloc(encoded.length);
        new Uint8Array(native.memory.buffer).set(encoded, pointer);
        return pointer;
    });
    try {
        return use(...pointers);
    } finally {
        for (const pointer of pointers) native.free(pointer);
    }
}

/** Lends `use` room for one double or pointer, for a result. */
export function withRoom<Result>(use: (pointer: number) => Result): Result {
    return withTexts([" ".repeat(Float64Array.BYTES_PER_ELEMENT)], use);
}
