import assert from "node:assert/strict";
import { drag, onStage, pixelsOf } from "./support/gestures";
import { SCENES, type Playground, type Point } from "./support/playground";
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

    test(
        "on a phone, every scene fits, draws, and steps at a tap",
        async (playground) => {
            const { page } = playground;
            await playground.open();
            for (const [i, scene] of SCENES.entries()) {
                await page.locator("nav button").nth(i).tap();
                await playground.watch(1);
                const step = await playground.step();
                await page.getByRole("button", { name: "Step", exact: true }).tap();
                assert.equal(await playground.step(), step + 1);
                assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, scene);
                for (const canvas of ["#stage", "#error-chart", "#energy-chart"]) {
                    const drawn = await pixelsOf(playground, canvas, "#0072B2");
                    assert.ok(drawn.length > 0, `semi-implicit-euler shows in ${canvas} of ${scene}`);
                }
            }
        },
        PHONE,
    );

    test("every control has a name, and Tab reaches it", async (playground) => {
        const { page } = playground;
        await playground.open("scene=balls");
        const tree = await page.locator("body").ariaSnapshot();
        assert.match(tree, /- slider "Time step"/);
        assert.doesNotMatch(tree, /- (button|slider|checkbox|combobox|img|application)(?! ")/);

        const controls = page.locator(":is(button, input, select, summary, [tabindex]):visible");
        const count = await controls.count();
        await controls.first().focus();
        for (let i = 1; i < count; i++) await page.keyboard.press("Tab");
        assert.ok(await controls.last().evaluate((last) => last === document.activeElement));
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
