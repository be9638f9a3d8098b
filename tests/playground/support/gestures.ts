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

/** Each point comes with its own time, so that a throw does not depend on how busy the machine is. */
export async function drag(
    playground: Playground,
    by: "mouse" | "finger",
    path: (Point & { seconds: number })[],
): Promise<void> {
    const session = await playground.page.context().newCDPSession(playground.page);
    const start = Date.now() / 1000; // no earlier, because a page sees all times before its own start as 0
    for (const [i, { x, y, seconds }] of [...path, path[path.length - 1]].entries()) {
        const phase = i === 0 ? 0 : i < path.length ? 1 : 2;
        const timestamp = start + seconds;
        if (by === "mouse") {
            const type = (["mousePressed", "mouseMoved", "mouseReleased"] as const)[phase];
            const buttons = phase === 2 ? 0 : 1;
            await session.send("Input.dispatchMouseEvent", { type, x, y, timestamp, button: "left", buttons });
        } else {
            const type = (["touchStart", "touchMove", "touchEnd"] as const)[phase];
            const touchPoints = phase === 2 ? [] : [{ x, y }];
            await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
        }
        await playground.frames(1, 0);
    }
    await session.detach();
}
