import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pathOf } from "./support/environment";
import { middleOf, onStage, pixelsOf, swipe } from "./support/gestures";
import { SCENES } from "./support/playground";
import { PHONE, suite } from "./support/suite";

const [SEMI_IMPLICIT, HEUN] = ["#0072B2", "#56B4E9"];

suite("on a phone", (onAnyDevice) => {
    const test: typeof onAnyDevice = (name, body) => onAnyDevice(name, body, PHONE);

    test("every scene fits, draws in type that can be read, and steps at a tap", async (playground) => {
        const { page } = playground;
        await page.addInitScript(() => {
            CanvasRenderingContext2D.prototype.fillText = function (text, _x, _y, squeezedTo) {
                if (Number(/([\d.]+)px/.exec(this.font)?.[1]) < 11 || squeezedTo)
                    throw new Error(`${text} is too small`);
            };
        });
        await playground.open();
        for (const [i, scene] of SCENES.entries()) {
            await page.locator("nav button").nth(i).tap();
            await playground.watch(1);
            const step = await playground.step();
            await page.getByRole("button", { name: "Step", exact: true }).tap();
            assert.equal(await playground.step(), step + 1);
            await playground.settle();
            assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, scene);
            for (const canvas of ["#stage", "#error-chart", "#energy-chart", "#cost-chart"])
                assert.ok(
                    (await pixelsOf(playground, canvas, scene === "system" ? HEUN : SEMI_IMPLICIT)).length > 0,
                    `a method shows in ${canvas} of ${scene}`,
                );
            const broken = await page
                .locator("#working .whole, #command span")
                .evaluateAll((pieces) =>
                    pieces.filter((piece) => piece.getClientRects().length > 1).map((piece) => piece.textContent),
                );
            assert.deepEqual(broken, [], scene);
        }
    });

    test("every slider can be on the screen with the whole picture", async (playground) => {
        for (const scene of SCENES) {
            await playground.open(`scene=${scene}`);
            for (const slider of await playground.page.getByRole("slider").all()) {
                await slider.evaluate((input) => input.scrollIntoView());
                const [picture, box] = [
                    await playground.page.locator("#stage").boundingBox(),
                    await slider.boundingBox(),
                ];
                assert.ok(picture && box && picture.y >= 0 && picture.height > 200, scene);
                assert.ok(box.y >= picture.y + picture.height && box.y + box.height <= 640, scene);
            }
        }
    });

    test("a swipe scrolls, and does not move a slider, fire the cannon or open the parachute", async (playground) => {
        for (const [scene, selector] of [
            ["cannon", "#stage"],
            ["skydiver", "#stage"],
            ["spring", "#dial-drag"],
            ["spring", "#dial-stiffness"],
        ]) {
            await playground.load(`scene=${scene}&${scene === "spring" ? "stiffness=50" : ""}`);
            await playground.watch(1);
            const from = await middleOf(playground, selector);
            const state = async () => [await playground.command(), await playground.step()];
            const [before, scrolled] = [await state(), await playground.page.evaluate(() => scrollY)];
            await swipe(playground, from, { x: 24, y: -120 });
            await playground.page.waitForFunction((was) => scrollY > was, scrolled, { polling: 50 });
            assert.deepEqual(await state(), before, selector);
        }
    });

    test("a finger that goes sideways moves a slider, and so does a tap", async (playground) => {
        await playground.open("scene=spring&stiffness=50");
        const middle = await middleOf(playground, "#dial-stiffness");
        await swipe(playground, middle, { x: 90, y: 10 });
        assert.ok((await playground.setting("k"))[0] > 70);
        await playground.page.touchscreen.tap(middle.x - 90, middle.y);
        assert.ok((await playground.setting("k"))[0] < 30);
    });

    test("a report's figures can be read too, and none of its numbers is broken across lines", async ({ page }) => {
        const folder = mkdtempSync(join(tmpdir(), "report-"));
        try {
            const options = ["--method", "euler,rk4", "--tolerance", "1e-5", "--particles", "16", "--out", folder];
            execFileSync(pathOf("STEPBENCH"), ["report", "spring", ...options], { stdio: "pipe" });
            await page.goto(pathToFileURL(join(folder, "index.html")).href);
        } finally {
            rmSync(folder, { recursive: true });
        }
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
        const sizes = await page.locator("figure img").evaluateAll((images: HTMLImageElement[]) =>
            images.map(({ currentSrc, width }) => {
                const svg = atob(currentSrc.split(",")[1]);
                const [drawn, type] = [/viewBox="0 0 (\d+)/, /font-size="([\d.]+)/].map((it) =>
                    Number(it.exec(svg)?.[1]),
                );
                return (type * width) / drawn;
            }),
        );
        assert.ok(sizes.length >= 5 && sizes.every((size) => size >= 11.5), sizes.join());

        // So narrow that a line breaks wherever it may.
        const lines = await page.evaluate(() => {
            document.body.style.width = "7rem";
            const found = [];
            for (const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
                for (const { index, 0: number } of (texts.currentNode.textContent ?? "").matchAll(/[\d.]+e-\d+/g)) {
                    const range = document.createRange();
                    range.setStart(texts.currentNode, index);
                    range.setEnd(texts.currentNode, index + number.length);
                    found.push(range.getClientRects().length);
                }
            }
            return found;
        });
        assert.deepEqual(new Set(lines), new Set([1]));
    });

    test("a swipe across the sky does not open the parachute either", async (playground) => {
        await playground.open("scene=skydiver");
        await swipe(playground, await onStage(playground, 0.3, 0.5), { x: 120, y: 0 });
        assert.deepEqual(await playground.setting("t_open"), [1000]);
    });
});
