// Finds things on the scene's canvas by their colour, and handles them by mouse or by finger.
import assert from "node:assert/strict";
import type { Playground, Point } from "./playground";

/** The point that is these shares of the way across and down the scene. */
export async function onStage({ page }: Playground, across: number, down: number): Promise<Point> {
    const box = await page.locator("#stage").boundingBox();
    assert.ok(box);
    return { x: box.x + across * box.width, y: box.y + down * box.height };
}

/** The pixels of a canvas that have exactly this colour, top row first, as points in the window. */
export function pixelsOf({ page }: Playground, selector: string, colour: string): Promise<Point[]> {
    return page.locator(selector).evaluate(
        (canvas: HTMLCanvasElement, wanted) => {
            const { x, y } = canvas.getBoundingClientRect();
            const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
            const found: Point[] = [];
            for (let i = 0; i < data.length; i += 4) {
                if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) !== wanted) continue;
                found.push({ x: x + ((i / 4) % canvas.width), y: y + Math.floor(i / 4 / canvas.width) });
            }
            return found;
        },
        parseInt(colour.slice(1), 16),
    );
}

/** The middle of the first element that matches, once it is in view. */
export async function middleOf({ page }: Playground, selector: string): Promise<Point> {
    await page.locator(selector).first().scrollIntoViewIfNeeded();
    const box = await page.locator(selector).first().boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Each point comes with its own time, so that a throw does not depend on how busy the machine is. `onMove` is called
 * at each. */
export async function drag(
    playground: Playground,
    by: "mouse" | "finger",
    path: (Point & { seconds: number })[],
    onMove?: () => Promise<void>,
): Promise<void> {
    const { page } = playground;
    const finger = by === "finger" ? await page.context().newCDPSession(page) : undefined;
    for (const [i, { x, y, seconds }] of path.entries()) {
        await page.evaluate((time) => (window.eventTime = time), 1000 * seconds);
        const type = i === 0 ? "touchStart" : "touchMove";
        await (finger
            ? finger.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] })
            : page.mouse.move(x, y));
        if (i === 0 && !finger) await page.mouse.down();
        await playground.frames(1, 0);
        await onMove?.();
    }
    await (finger ? finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }) : page.mouse.up());
    await finger?.detach();
    await playground.frames(1, 0);
}

/** A finger's steady stroke, in short moves as a screen reports them. */
export function swipe(playground: Playground, from: Point, by: Point): Promise<void> {
    const path = Array.from({ length: 9 }, (_, i) => ({
        x: from.x + (by.x * i) / 8,
        y: from.y + (by.y * i) / 8,
        seconds: i / 10,
    }));
    return drag(playground, "finger", path);
}
