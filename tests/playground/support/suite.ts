// Gives each test a fresh page in a shared browser, and holds every one of them to the page's standing promises.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { chromium, type Browser, type BrowserContextOptions } from "playwright-core";
import { pathOf } from "./environment";
import { Playground } from "./playground";

export const PHONE: BrowserContextOptions = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };

type Body = (playground: Playground) => Promise<void>;
type Test = (name: string, body: Body, device?: BrowserContextOptions) => void;

async function inFreshPage(browser: Browser, body: Body, device: BrowserContextOptions): Promise<void> {
    const context = await browser.newContext({ ...device, offline: true });
    const complaints: string[] = [];
    try {
        const page = await context.newPage();
        page.setDefaultTimeout(60_000);
        page.on("pageerror", (error) => complaints.push(`uncaught: ${error.message}`));
        // The page's content security policy reports here whatever it blocks.
        page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
        context.on("request", (request) => {
            if (!request.isNavigationRequest() || !request.url().startsWith("file:")) complaints.push(request.url());
        });
        await body(await Playground.attach(page));
        assert.deepEqual(complaints, [], "the page must raise no error, and request nothing");
    } finally {
        await context.close();
    }
}

export function suite(title: string, define: (test: Test) => void): void {
    void describe(title, () => {
        let browser: Browser;
        before(async () => {
            const args = ["--disable-gpu", "--disable-quic"];
            const chromiumSandbox = process.getuid?.() !== 0; // Chromium refuses its sandbox to root
            browser = await chromium.launch({ executablePath: pathOf("CHROMIUM"), args, chromiumSandbox });
        });
        after(() => browser.close());
        define((name, body, device = DESKTOP) => void it(name, () => inFreshPage(browser, body, device)));
    });
}
