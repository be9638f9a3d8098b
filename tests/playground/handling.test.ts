import assert from "node:assert/strict";
import { drag, onStage, pixelsOf } from "./support/gestures";
import type { Playground, Point } from "./support/playground";
import { PHONE, suite } from "./support/suite";

const EULER = "#D55E00";
const HANDS = [
    { by: "mouse", device: undefined },
    { by: "finger", device: PHONE },
] as const;

async function angleOf(playground: Playground): Promise<number> {
    const [[vx], [vy]] = [await playground.setting("vx"), await playground.setting("vy")];
    assert.ok(Math.abs(Math.hypot(vx, vy) - 15) < 1e-12, "the cannon fires at 15 m/s");
    return Math.round((Math.atan2(vy, vx) * 180) / Math.PI);
}

/** Ball 0 starts lowest, at the left wall. */
async function firstBall(playground: Playground): Promise<Point> {
    const lowest = (await pixelsOf(playground, "#stage", EULER)).pop();
    assert.ok(lowest);
    return { x: lowest.x, y: lowest.y - 3 };
}

suite("handling", (test) => {
    test("the arrow keys turn the cannon, and Enter fires it", async (playground) => {
        await playground.open("scene=cannon&angle=88");
        await playground.watch(1);
        await playground.press("ArrowDown");
        assert.equal(await angleOf(playground), 87);
        await playground.assertMatchesCommandLine();
        await playground.press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp");
        assert.equal(await angleOf(playground), 90);
        await playground.press("Enter");
        assert.equal(await playground.step(), 0);
    });

    test("the keyboard chooses, lifts, moves and drops a ball", async (playground) => {
        await playground.open("scene=balls");
        const [xs, ys] = [await playground.setting("x"), await playground.setting("y")];
        await playground.press("ArrowRight", "ArrowRight", "Enter", "ArrowUp", "ArrowUp", "ArrowRight", "Enter");
        xs[2] += 10;
        ys[2] += 20;
        assert.deepEqual([await playground.setting("x"), await playground.setting("y")], [xs, ys]);
        await playground.watch(2);
        await playground.assertMatchesCommandLine();
    });

    test("Enter opens the parachute without changing the past, and then packs it again", async (playground) => {
        await playground.open("scene=skydiver&dt=0.1");
        await playground.watch(4);
        const before = await playground.rows();
        await playground.press("Enter");
        assert.deepEqual(await playground.rows(), before);
        assert.deepEqual(await playground.setting("t_open"), [5.1]);
        await playground.watch(4);
        for (const { vy } of await playground.rows()) assert.ok(Math.abs(Number(vy) + 9.81 / 2) < 0.01);
        await playground.assertMatchesCommandLine();
        await playground.press("Enter");
        assert.deepEqual([await playground.step(), await playground.setting("t_open")], [0, [1000]]);
    });

    for (const { by, device } of HANDS) {
        const aim = async (playground: Playground): Promise<void> => {
            await playground.open("scene=cannon");
            await playground.watch(1);
            const [high, low] = [await onStage(playground, 0.25, 0.1), await onStage(playground, 0.9, 0.7)];
            await drag(playground, by, [
                { ...low, seconds: 0 },
                { x: high.x, y: low.y, seconds: 0.5 },
                { ...high, seconds: 1 },
            ]);
            assert.ok((await angleOf(playground)) > 62);
            await drag(playground, by, [{ ...low, seconds: 0 }]);
            assert.ok((await angleOf(playground)) < 20);
            assert.equal(await playground.step(), 0);
            await playground.watch(2);
            await playground.assertMatchesCommandLine();
        };
        test(`a ${by} aims and fires the cannon`, aim, device);

        const dropAndThrow = async (playground: Playground): Promise<void> => {
            for (const [seconds, thrown] of [
                [1, false],
                [0.05, true],
            ] as const) {
                await playground.open("scene=balls&methods=euler&gravity=0");
                const from = await firstBall(playground);
                const to = { x: from.x + 60, y: from.y - 30 };
                await drag(playground, by, [
                    { ...from, seconds: 0 },
                    { ...to, seconds },
                ]);
                const [[x], [y]] = [await playground.setting("x"), await playground.setting("y")];
                const [[vx], [vy]] = [await playground.setting("vx"), await playground.setting("vy")];
                assert.ok(x > 25 && y > 70, `the ball is at ${x}, ${y}`);
                assert.ok(thrown ? vx > 100 && Math.abs(vx / vy - 2) < 0.1 : vx === 0 && vy === 0, `at ${vx}, ${vy}`);
                await playground.watch(2);
                await playground.assertMatchesCommandLine();
            }
        };
        test(`a ${by} drops a ball, and throws one`, dropAndThrow, device);

        const open = async (playground: Playground): Promise<void> => {
            await playground.open("scene=skydiver&dt=0.5");
            await playground.watch(2);
            await drag(playground, by, [{ ...(await onStage(playground, 0.5, 0.5)), seconds: 0 }]);
            assert.deepEqual(await playground.setting("t_open"), [2.6]);
            await playground.watch(2);
            await playground.assertMatchesCommandLine();
        };
        test(`a ${by} opens the parachute`, open, device);
    }

    test("the keyboard throws a ball", async (playground) => {
        await playground.open("scene=balls");
        await playground.press("Enter", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowUp", "Enter");
        assert.deepEqual([(await playground.setting("vx"))[0], (await playground.setting("vy"))[0]], [100, 50]);
    });

    test("a throw that follows through past a wall keeps its speed", async (playground) => {
        await playground.open("scene=balls&methods=euler&gravity=0");
        const from = await firstBall(playground);
        await drag(
            playground,
            "mouse",
            [0, 1, 2, 3, 4].map((i) => ({ x: from.x - 30 * i, y: from.y, seconds: 0.04 * i })),
        );
        assert.deepEqual((await playground.setting("x"))[0], 0);
        assert.ok((await playground.setting("vx"))[0] < -200);
    });

    test("a plain click on a ball leaves the run alone", async (playground) => {
        await playground.open("scene=balls&methods=euler&gravity=0");
        await playground.press("s");
        const command = await playground.command();
        await drag(playground, "mouse", [{ ...(await firstBall(playground)), seconds: 0 }]);
        assert.deepEqual([await playground.command(), await playground.step()], [command, 1]);
    });

    test("in a headwind the aim holds still under a pointer that does", async (playground) => {
        await playground.open("scene=cannon&drag=2&wind=-20&gravity=3&angle=20");
        const at = await onStage(playground, 0.75, 0.3);
        const angles = new Set<number>();
        const path = [0, 1, 2, 3, 4, 5].map((i) => ({ x: at.x + (i % 2), y: at.y, seconds: i }));
        await drag(playground, "mouse", path, async () => void angles.add(await angleOf(playground)));
        assert.ok(!angles.has(20) && Math.max(...angles) - Math.min(...angles) <= 1, [...angles].join());
    });

    test("after a click on a control, the keys do what the hints say", async (playground) => {
        await playground.open("scene=cannon");
        for (const control of ["#step", "#more-methods", "#standings input >> nth=0", "summary"]) {
            await playground.page.locator(control).click();
            await playground.press("Enter");
            assert.deepEqual([await playground.step(), await playground.text("#play")], [0, "Pause"], control);
            await playground.press("Space");
            assert.equal(await playground.text("#play"), "Play", control);
            await playground.press("s");
            assert.equal(await playground.step(), 1, control);
        }
    });

    test("a held Enter opens the parachute, and does not start again", async (playground) => {
        await playground.open("scene=skydiver&dt=0.5");
        await playground.watch(2);
        for (let repeats = 0; repeats < 4; repeats++) {
            await playground.page.keyboard.down("Enter");
            await playground.watch(0.5);
        }
        assert.deepEqual([await playground.setting("t_open"), await playground.step()], [[2.6], 10]);
    });

    test("from one to six methods can race", async (playground) => {
        const box = (name: string) => playground.page.getByRole("checkbox", { name, exact: true });
        await playground.open("scene=orbit&methods=rk4");
        assert.ok(await box("rk4").isDisabled());
        await playground.watch(2);
        await playground.page.locator("#more-methods").click();
        await playground.frames(1, 0);
        for (const name of ["pefrl", "heun", "implicit-midpoint", "dopri5", "leapfrog"]) await box(name).check();
        assert.match(await playground.command(), / rk4,heun,dopri5,leapfrog,pefrl,implicit-midpoint /);
        assert.ok(await box("euler").isDisabled());
        await playground.assertMatchesCommandLine();
    });
});
