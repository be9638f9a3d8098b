import assert from "node:assert/strict";
import { runCommand } from "./support/command-line";
import { SCENES } from "./support/playground";
import { DESKTOP, suite } from "./support/suite";
import { plain } from "./support/typeset";

suite("the numbers", (test) => {
    for (const scene of SCENES) {
        test(`${scene}: the defaults and every experiment match the command line`, async (playground) => {
            await playground.open(`scene=${scene}`);
            const experiments = await playground.page.locator("#experiments button").allTextContents();
            const commands = new Set<string>();
            for (const experiment of experiments) {
                await playground.click(experiment);
                await playground.watch(3);
                await playground.assertMatchesCommandLine();
                commands.add(await playground.command());
            }
            assert.ok(commands.size >= 4 && commands.size === experiments.length);
        });

        test(
            `${scene}: each slider changes the command, which still gives the run`,
            async (playground) => {
                await playground.open(`scene=${scene}`);
                await playground.watch(2);
                const sliders = await playground.page.getByRole("slider").all();
                assert.ok(sliders.length >= 3);
                for (const slider of sliders) {
                    const before = await playground.command();
                    await slider.focus();
                    await playground.press((await slider.inputValue()) === "0" ? "ArrowRight" : "ArrowLeft");
                    assert.notEqual(await playground.command(), before);
                    await playground.assertMatchesCommandLine();
                }
            },
            DESKTOP,
        );
    }

    test("every bounce policy matches, with and without whole pixels", async (playground) => {
        await playground.open("scene=balls&methods=semi-implicit-euler,rk4,velocity-verlet");
        await playground.watch(3);
        const outcomes = new Set<string>();
        for (const snap of [false, true]) {
            for (const impact of ["locate", "reflect", "clamp"]) {
                await playground.page.getByLabel("Whole-pixel positions").setChecked(snap);
                await playground.page.getByRole("combobox", { name: "Bounce" }).selectOption(impact);
                await playground.assertMatchesCommandLine();
                const rows = await playground.rows();
                assert.equal(
                    rows.every(({ x, y }) => Number.isInteger(Number(x)) && Number.isInteger(Number(y))),
                    snap,
                );
                outcomes.add(JSON.stringify(rows));
            }
        }
        assert.equal(outcomes.size, 6);
    });

    test("each adaptive method takes the command's steps, which shrink at the near pass", async (playground) => {
        await playground.open("scene=orbit&methods=rk4&eccentricity=0.8&rtol=1e-6");
        await playground.watch(1.25);
        const lastStep = async () => Number(/the last: ([\d.]+)/.exec(await playground.text("#captions"))?.[1]);
        const far = await lastStep();
        // A turn takes 2 pi, and starts at the near pass.
        await playground.watch(1.25);
        assert.ok(far > 10 * (await lastStep()));
        for (const method of ["bs3", "dopri5", "tsit5", "dop853", "radau5"]) {
            await playground.page.getByLabel("Adaptive method").selectOption(method);
            assert.match(await playground.command(), new RegExp(`--method ${method} --rtol 0.000001 `));
            await playground.assertMatchesCommandLine();
        }
    });

    test("the cost chart marks the error and the evaluations that converge gives", async (playground) => {
        await playground.open("scene=orbit&dt=0.05&methods=rk4,velocity-verlet,gauss4");
        await playground.settle();
        const label = (await playground.page.locator("#cost-chart").getAttribute("aria-label")) ?? "";
        const marks = [...label.matchAll(/; ([\w-]+): (\S+) for (\d+)/g)];
        const rows = runCommand(
            "stepbench converge orbit --set ecc=0.3 --t-end 60 --dt 0.05 --method rk4,velocity-verlet,gauss4",
        );
        assert.equal(marks.length, 3);
        marks.forEach(([, method, error, evaluations], i) => {
            assert.deepEqual([method, Number(evaluations)], [rows[i].method, Number(rows[i].force_evals)]);
            assert.ok(Math.abs(Number(plain(error)) / Number(rows[i].error) - 1) < 1e-3, `${error} for ${method}`);
        });
    });

    test("the cannon gives each range, and at the weakest gravity the shot lands too", async (playground) => {
        // Without air the range at 45 degrees is 15^2/g. Euler's flight is a step too long, and the other's a step short.
        await playground.open("scene=cannon&methods=euler,semi-implicit-euler,rk4&dt=0.5&angle=45&gravity=1&drag=0");
        await playground.watch(6);
        const ranges = (await playground.text("#captions")).match(/[\d.]+(?= m)/g)?.map(Number) ?? [];
        const stride = (0.5 * 15) / Math.SQRT2;
        assert.equal(ranges.length, 4);
        [225, 225 + stride, 225 - stride, 225].forEach((range, i) =>
            assert.ok(Math.abs(ranges[i] - range) < 0.1, ranges.join()),
        );
    });

    test("the table shows Euler's error and energy as worked out by hand", async (playground) => {
        // After n steps Euler is g n h²/2 too high, and has gained g times that.
        await playground.open("scene=cannon&methods=euler&dt=0.1&gravity=10&drag=0");
        await playground.press("s", "s", "s", "s");
        assert.deepEqual(await playground.page.locator("#standings tr:first-child td").allTextContents(), [
            "0.200",
            "114.5",
        ]);
        assert.equal(await playground.text("#true-energy"), "112.5");
    });
});
