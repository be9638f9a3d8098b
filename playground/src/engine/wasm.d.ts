/** The bundler turns the compiled module into its bytes. */
declare module "engine.wasm" {
    const bytes: Uint8Array<ArrayBuffer>;
    export default bytes;
}

/** And a model's file into its text. */
declare module "*.ini" {
    const text: string;
    export default text;
}
