import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathOf } from "./environment";

export type Row = Record<string, string>;

export function parseCsv(text: string): Row[] {
    const [header, ...lines] = text
        .trim()
        .split(/\r?\n/)
        .map((line) => line.split(","));
    return lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

/** Runs a command as the page shows it, printing every `every`-th step. */
export function runCommand(command: string, every: number): Row[] {
    assert.match(command, /^stepbench run [\w ,=./-]+$/, "no word needs quoting");
    const words = [...command.split(" ").slice(1), "--every", String(every), "--format", "csv"];
    return parseCsv(execFileSync(pathOf("STEPBENCH"), words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" }));
}
