// The page as a user meets it, on a display whose frames come only when a test asks for them.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { parseCsv, runCommand, type Row } from "./command-line";
import { pathOf } from "./environment";

declare global {
    interface Window {
        showFrames(count: number, milliseconds: number): void;
    }
}

export interface Point {
    x: number;
    y: number;
}

export const SCENES = ["cannon", "balls", "feather", "skydiver", "spring", "orbit"];

function installDisplay(): void {
    let waiting: FrameRequestCallback | undefined;
    let now = 0;
    window.requestAnimationFrame = (callback) => {
        waiting = callback;
        return 1;
    };
    window.showFrames = (count, milliseconds) => {
        for (let i = 0; i < count; i++) waiting?.((now += milliseconds));
    };
}

export class Playground {
    static readonly address = pathToFileURL(pathOf("PLAYGROUND")).href;

    private constructor(readonly page: Page) {}

    static async attach(page: Page): Promise<Playground> {
        await page.addInitScript(installDisplay);
        return new Playground(page);
    }

    /** Loads the file anew, as following a link from elsewhere does. */
    async open(fragment = ""): Promise<void> {
        await this.page.goto("about:blank");
        await this.page.goto(`${Playground.address}#${fragment}`);
        await this.page.locator("nav button").first().waitFor();
        await this.page.evaluate(() => document.querySelector("#digits")?.setAttribute("open", ""));
        await this.frames(1, 0);
    }

    async frames(count: number, milliseconds: number): Promise<void> {
        await this.page.evaluate(([n, each]) => window.showFrames(n, each), [count, milliseconds]);
    }

    /** In the longest frames that lose no time, since drawing is what a test spends its time on. */
    async watch(seconds: number): Promise<void> {
        await this.frames(Math.round(seconds * 4), 250);
    }

    async press(...keys: string[]): Promise<void> {
        for (const key of keys) await this.page.keyboard.press(key);
        await this.frames(1, 0);
    }

    async click(name: string): Promise<void> {
        await this.page.getByRole("button", { name, exact: true }).click();
        await this.frames(1, 0);
    }

    async slide(label: string, value: number): Promise<void> {
        await this.page.getByRole("slider", { name: label }).fill(String(value));
        await this.frames(1, 0);
    }

    async text(selector: string): Promise<string> {
        await this.frames(1, 0);
        return (await this.page.locator(selector).textContent()) ?? "";
    }

    async step(): Promise<number> {
        return Number(/step (\d+)/.exec(await this.text("#clock"))?.[1]);
    }

    command(): Promise<string> {
        return this.text("#command");
    }

    /** The value of `name=` in the command; one for each particle if it varies. */
    async setting(name: string): Promise<number[]> {
        const list = new RegExp(`[ ,]${name}=([-\\d.e,]*\\d)`).exec(await this.command());
        assert.ok(list, `the command sets ${name}`);
        return list[1].split(",").map(Number);
    }

    async rows(): Promise<Row[]> {
        // The page learns from an event of the browser's that the numbers have been unfolded.
        while (!(await this.text("#rows"))) await this.page.waitForTimeout(10);
        return parseCsv(await this.text("#rows"));
    }

    /** Runs the command that the page shows, and compares the step that the page is at. */
    async assertMatchesCommandLine(): Promise<void> {
        const [shown, command, step] = [await this.rows(), await this.command(), await this.step()];
        assert.ok(step > 0, "the run has begun");
        const printed = runCommand(command, step).filter((row) => Number(row.step) === step);
        assert.ok(shown.length > 0 && shown.length === printed.length, `as many rows as ${command}`);
        for (const row of shown) {
            const twin = printed.find(({ method, particle }) => method === row.method && particle === row.particle);
            for (const column of ["t", "x", "y", "vx", "vy", "error"]) {
                const [here, there] = [Number(row[column]), Number(twin?.[column])];
                // The bits are the same, except where two C libraries may round exp, log or sin differently.
                const usesLibm = column === "error" || /friction|bullet|chipmunk/.test(command);
                const allowed = usesLibm ? 1e-9 * (1 + Math.abs(there)) : 0;
                const where = `${column} of ${row.method}, particle ${row.particle}, step ${step} of ${command}`;
                assert.ok(Math.abs(here - there) <= allowed, `${here} on the page, but ${there} for ${where}`);
            }
        }
    }
}
