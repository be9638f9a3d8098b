import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathOf } from "./environment";

export type Row = Record<string, string>;

export function parseCsv(text: string): Row[] {
    const [header, ...lines] = text
        .trim()
        .split(/\r?\n/)
        .map((line) => line.split(","));
    return lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

/** Types a command into a shell, in a folder that holds these files, and reads the table that it prints. */
export function runCommand(command: string, files: Record<string, string> = {}): Row[] {
    const cwd = mkdtempSync(join(tmpdir(), "playground-"));
    try {
        for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
        const script = `stepbench() { "$0" "$@"; }; ${command} --format csv`;
        const options = { cwd, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" } as const;
        return parseCsv(execFileSync("bash", ["-c", script, pathOf("STEPBENCH")], options));
    } finally {
        rmSync(cwd, { recursive: true });
    }
}
