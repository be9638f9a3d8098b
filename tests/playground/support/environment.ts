/** A path that tests/playground/run provides. */
export function pathOf(variable: "STEPBENCH" | "PLAYGROUND" | "CHROMIUM" | "FIREFOX"): string {
    const path = process.env[variable];
    if (!path) throw new Error(`${variable} is not set: start the tests with tests/playground/run`);
    return path;
}
