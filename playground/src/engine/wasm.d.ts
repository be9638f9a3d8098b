/** The bundler turns the compiled module into its bytes. */
declare module "engine.wasm" {
    const bytes: Uint8Array<ArrayBuffer>;
    export default bytes;
}
