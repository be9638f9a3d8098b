// Gives each test a fresh page in each browser, and holds every one of them to the page's standing promises.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import playwright, { type Browser, type BrowserContextOptions } from "playwright-core";
import { pathOf } from "./environment";
import { Playground } from "./playground";

export const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };
export const PHONE: BrowserContextOptions = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

type Body = (playground: Playground) => Promise<void>;
/** Only Chromium can be made into a device, so a test that names one does not run in Firefox. Long sweeps of the
 * engine name DESKTOP for that reason. */
type Test = (name: string, body: Body, device?: BrowserContextOptions) => void;

const LAUNCHERS = {
    Chromium: () =>
        playwright.chromium.launch({
            executablePath: pathOf("CHROMIUM"),
            args: ["--disable-gpu", "--disable-quic"],
            chromiumSandbox: process.getuid?.() !== 0, // Chromium refuses its sandbox to root
        }),
    // Playwright's `firefox` needs a patched browser. This one speaks WebDriver BiDi to an ordinary one.
    Firefox: () => playwright._bidiFirefox.launch({ executablePath: pathOf("FIREFOX") }),
};

async function inFreshPage(browser: Browser, body: Body, options: BrowserContextOptions): Promise<void> {
    const context = await browser.newContext(options);
    const complaints: string[] = [];
    try {
        const page = await context.newPage();
        page.setDefaultTimeout(60_000);
        page.on("pageerror", (error) => complaints.push(`uncaught: ${error.message}`));
        // The page's content security policy reports here whatever it blocks.
        page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
        context.on("request", (request) => {
            if (!/^(file|blob|data):/.test(request.url())) complaints.push(request.url());
        });
        await body(await Playground.attach(page));
        assert.deepEqual(complaints, [], "the page must raise no error, and request nothing");
    } finally {
        await context.close();
    }
}

export function suite(title: string, define: (test: Test) => void): void {
    const all: Parameters<Test>[] = [];
    define((...test) => all.push(test));
    for (const [name, launch] of Object.entries(LAUNCHERS)) {
        const tests = all.filter(([, , device]) => name === "Chromium" || !device);
        if (tests.length === 0) continue;
        void describe(`${title}, in ${name}`, () => {
            let browser: Browser;
            before(async () => (browser = await launch()));
            after(() => browser.close());
            for (const [test, body, device] of tests) {
                const options = name === "Chromium" ? { ...DESKTOP, ...device, offline: true } : DESKTOP;
                void it(test, () => inFreshPage(browser, body, options));
            }
        });
    }
}
