import assert from "node:assert/strict";
import { SCENES } from "./support/playground";
import { suite } from "./support/suite";

suite("the numbers", (test) => {
    for (const scene of SCENES) {
        test(`${scene}: the defaults and every experiment match the command line`, async (playground) => {
            await playground.open(`scene=${scene}`);
            const experiments = await playground.page.locator("#experiments button").allTextContents();
            const commands = new Set<string>();
            for (const experiment of experiments) {
                await playground.click(experiment);
                await playground.watch(5);
                await playground.assertMatchesCommandLine();
                commands.add(await playground.command());
            }
            assert.equal(commands.size, 4);
        });

        test(`${scene}: each slider changes the command, which still gives the run`, async (playground) => {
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
        });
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
