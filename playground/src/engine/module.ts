// The WebAssembly module, and the passing of text and numbers through its memory.
import bytes from "engine.wasm";

/** What playground/engine exports. A pointer is a byte offset into `memory`, and 0 is NULL. */
interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): number;
    free(pointer: number): void;
    method_name(index: number): number;
    method_summary(index: number): number;
    race_create(dt: number): number;
    race_destroy(race: number): void;
    race_assign(race: number, name: number, count: number): number;
    race_pose(race: number, problem: number): number;
    race_enter(race: number, method: number, impact: number, snap: number): number;
    race_step(race: number): number;
    race_lane_failure(race: number, lane: number): number;
    race_particles(race: number): number;
    race_read(race: number, lane: number): number;
    race_trace(race: number, lane: number, particle: number): number;
    race_parameter(race: number, particle: number, name: number): number;
}

export let native: Exports;

export async function loadModule(): Promise<void> {
    // The C library's formatting code links against these, but the engine opens no file.
    const noSystem = (): never => {
        throw new Error("the engine asked for an operating system");
    };
    const imports = { wasi_snapshot_preview1: { fd_close: noSystem, fd_seek: noSystem, fd_write: noSystem } };
    native = (await WebAssembly.instantiate(bytes, imports)).instance.exports as unknown as Exports;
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

export function withText<Result>(text: string, use: (pointer: number) => Result): Result {
    const encoded = new TextEncoder().encode(`${text}\0`);
    const pointer = native.malloc(encoded.length);
    new Uint8Array(native.memory.buffer).set(encoded, pointer);
    try {
        return use(pointer);
    } finally {
        native.free(pointer);
    }
}
