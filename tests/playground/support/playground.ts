// The page as a user meets it, on a display whose frames come only when a test asks for them.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { parseCsv, runCommand, type Row } from "./command-line";
import { pathOf } from "./environment";

declare global {
    interface Window {
        showFrames(count: number, milliseconds: number): void;
        /** What each link to a download holds, by its address. */
        blobs: Map<string, Blob>;
        /** The time that the page reads from any event, in milliseconds. */
        eventTime: number;
        /** The most that the engine has done between the ends of two frames, in its own units. */
        mostWork: number;
    }
}

export interface Point {
    x: number;
    y: number;
}

export const SCENES = ["cannon", "balls", "feather", "skydiver", "spring", "orbit", "system"];

/** A fragment's field for a student's text. */
export function field(key: "method" | "system", text: string): string {
    return `${key}=${encodeURIComponent(text)}`;
}

function installDisplay(): void {
    let workDone = (): number => 0;
    const instantiate = WebAssembly.instantiate.bind(WebAssembly);
    WebAssembly.instantiate = (async (bytes: BufferSource, imports: WebAssembly.Imports) => {
        const made = await instantiate(bytes, imports);
        workDone = made.instance.exports.work_done as () => number;
        return made;
    }) as typeof WebAssembly.instantiate;

    let waiting: FrameRequestCallback | undefined;
    let [now, counted] = [0, 0];
    window.mostWork = window.eventTime = 0;
    window.requestAnimationFrame = (callback) => {
        waiting = callback;
        return 1;
    };
    window.showFrames = (count, milliseconds) => {
        for (let i = 0; i < count; i++) {
            waiting?.((now += milliseconds));
            window.mostWork = Math.max(window.mostWork, workDone() - counted);
            counted = workDone();
        }
    };
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.eventTime });

    const createObjectURL = URL.createObjectURL.bind(URL);
    window.blobs = new Map();
    URL.createObjectURL = (blob: Blob) => {
        const address = createObjectURL(blob);
        window.blobs.set(address, blob);
        return address;
    };
}

export class Playground {
    static readonly address = pathToFileURL(pathOf("PLAYGROUND")).href;

    private isLoaded = false;

    private constructor(readonly page: Page) {}

    static async attach(page: Page): Promise<Playground> {
        await page.addInitScript(installDisplay);
        return new Playground(page);
    }

    /** Loads the file anew, as following a link from elsewhere does. */
    async load(fragment: string): Promise<void> {
        if (this.isLoaded) await this.page.goto("about:blank");
        this.isLoaded = true;
        await this.page.goto(`${Playground.address}#${fragment}`);
        await this.page.locator("nav button").first().waitFor();
        await this.page.evaluate(() => document.querySelector("#digits")?.setAttribute("open", ""));
        await this.catchUp();
    }

    /** Loading is most of a test's time, so after the first this pastes the link into the open page. */
    async open(fragment = ""): Promise<void> {
        if (!this.isLoaded) return this.load(fragment);
        await this.page.evaluate(async (hash) => {
            history.replaceState(null, "", "#elsewhere");
            const noticed = new Promise((resolve) => window.addEventListener("hashchange", resolve, { once: true }));
            location.hash = hash;
            await noticed;
        }, fragment);
        await this.catchUp();
    }

    /** Shows frames, with no time passing, until the run has been computed up to the clock. */
    async catchUp(): Promise<void> {
        await this.page.evaluate(() => {
            do window.showFrames(1, 0);
            while (document.querySelector("#clock")?.textContent.includes("computing"));
        });
    }

    /** Likewise, until the studies beside the run are done too. */
    async settle(): Promise<void> {
        await this.page.evaluate(() => {
            do window.showFrames(1, 0);
            while (document.querySelector("[aria-busy=true]"));
        });
    }

    /** The fragment, which follows a change after a moment. */
    async addressOnceItHas(text: string): Promise<string> {
        const fragment = (): Promise<string> => this.page.evaluate(() => location.hash.slice(1));
        for (let tries = 0; tries < 600 && !(await fragment()).includes(text); tries++)
            await this.page.waitForTimeout(100);
        assert.ok((await fragment()).includes(text), `the address has ${text}`);
        return fragment();
    }

    /** All at once, as if it were pasted. Firefox's driver would press each key. */
    async type(editor: "method" | "system", text: string): Promise<void> {
        await this.page.locator(`#${editor}-text:visible`).evaluate((box: HTMLTextAreaElement, pasted) => {
            box.focus();
            box.value = pasted;
            box.dispatchEvent(new InputEvent("input"));
        }, text);
        await this.catchUp();
    }

    /** What the page offers for download, by name. */
    async files(): Promise<Record<string, string>> {
        return this.page.evaluate(async () => {
            const files: Record<string, string> = {};
            for (const { download, href } of document.querySelectorAll<HTMLAnchorElement>("#files a"))
                files[download] = (await window.blobs.get(href)?.text()) ?? "";
            return files;
        });
    }

    /** The method's error and energy, as the table has them. */
    async standing(method: string): Promise<string[]> {
        await this.catchUp();
        return this.page.locator(`#standings tr:has(span:text-is("${method}")) td`).allTextContents();
    }

    async frames(count: number, milliseconds: number): Promise<void> {
        await this.page.evaluate(([n, each]) => window.showFrames(n, each), [count, milliseconds]);
    }

    /** In the longest frames that lose no time, since drawing is what a test spends its time on. */
    async watch(seconds: number): Promise<void> {
        await this.catchUp();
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
        await this.page.getByRole("slider", { name: label, exact: label.length < 4 }).fill(String(value));
        await this.frames(1, 0);
    }

    /** With plain spaces for those that do not break. */
    async text(selector: string): Promise<string> {
        await this.catchUp();
        return ((await this.page.locator(selector).textContent()) ?? "").replace(/\u00a0/g, " ");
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

    /** Runs the commands that the page shows on the files that it offers, and compares the step that it is at. */
    async assertMatchesCommandLine(): Promise<void> {
        const [shown, commands, step] = [await this.rows(), (await this.command()).split("\n"), await this.step()];
        const files = await this.files();
        assert.ok(step > 0, "the run has begun");
        const printed = commands.flatMap((command) => {
            const at = command.includes("--rtol") ? shown[shown.length - 1].step : String(step);
            return runCommand(`${command} --every ${at}`, files).filter((row) => row.step === at);
        });
        assert.ok(shown.length > 0 && shown.length === printed.length, `as many rows as ${commands.join()}`);
        // The bits are the same, except where two C libraries may round exp, log or sin differently.
        const usesLibm = /friction|bullet|chipmunk|sin\(|exp\(/.test([...commands, ...Object.values(files)].join());
        for (const { method, ...row } of shown) {
            const twin = printed.find(
                (other) => other.method === method && other.particle === row.particle && other.step === row.step,
            );
            for (const column of Object.keys(row)) {
                if (column === "error" && commands[0].includes("--reference none")) continue;
                const [here, there] = [Number(row[column]), Number(twin?.[column])];
                // A system's true motion is GSL's on the command line.
                const share =
                    column === "error" && "my-system.ini" in files ? 1e-6 : column === "error" || usesLibm ? 1e-9 : 0;
                const where = `${column} of ${method}, particle ${row.particle}, step ${row.step} of ${commands.join()}`;
                assert.ok(
                    Math.abs(here - there) <= share * (1 + Math.abs(there)),
                    `${here} on the page, but ${there} for ${where}`,
                );
            }
        }
    }
}
