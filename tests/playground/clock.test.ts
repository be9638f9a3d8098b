import assert from "node:assert/strict";
import { suite } from "./support/suite";

suite("the clock", (test) => {
    test("the step is the same at every display rate", async (playground) => {
        const runs = new Set<string>();
        for (const hertz of [10, 30, 60, 144]) {
            await playground.open("scene=spring&dt=1/60&methods=euler,rk4");
            await playground.frames(hertz, 1000 / hertz);
            assert.equal(await playground.step(), 60, `after a second at ${hertz} Hz`);
            runs.add(JSON.stringify(await playground.rows()));
        }
        await playground.open("scene=spring&dt=1/60&methods=euler,rk4");
        for (const milliseconds of [3, 240, 17, 1, 99, 200, 190, 250]) await playground.frames(1, milliseconds);
        runs.add(JSON.stringify(await playground.rows()));
        assert.equal(runs.size, 1);
        await playground.assertMatchesCommandLine();
    });

    test("a minute in a hidden tab does not jump the run ahead", async (playground) => {
        await playground.open("scene=spring&dt=0.05");
        await playground.frames(1, 60_000);
        assert.equal(await playground.step(), 5);
    });

    test("pause, step and reset work by key and by button", async (playground) => {
        const ways = [(_: string, key: string) => playground.press(key), (button: string) => playground.click(button)];
        for (const use of ways) {
            await playground.open("scene=spring&dt=0.1");
            await playground.watch(1);
            await use("Pause", "Space");
            await playground.watch(1);
            assert.equal(await playground.step(), 10);
            await use("Step", "s");
            assert.equal(await playground.step(), 11);
            await use("Play", "Space");
            await playground.watch(1);
            assert.equal(await playground.step(), 21);
            await use("Reset", "r");
            assert.equal(await playground.step(), 0);
        }
    });

    test("a run stops at the command's last step, and can be replayed", async (playground) => {
        await playground.open("scene=cannon");
        await playground.watch(6);
        assert.ok((await playground.command()).includes(`--steps ${await playground.step()} `));
        await playground.assertMatchesCommandLine();
        await playground.click("Replay");
        assert.equal(await playground.step(), 0);
    });

    test(
        "the page starts paused for a user who asks for less motion",
        async (playground) => {
            await playground.open();
            await playground.watch(1);
            assert.equal(await playground.step(), 0);
        },
        { reducedMotion: "reduce" },
    );

    test("a method is labelled when it blows up, only past its limit, and the rest go on", async (playground) => {
        const row = async (method: string) => (await playground.standing(method))[0];
        await playground.open("scene=spring&dt=0.39&methods=semi-implicit-euler,rk4");
        await playground.watch(8);
        assert.doesNotMatch(await row("semi-implicit-euler"), /blew up/);

        await playground.open("scene=spring&dt=0.41&methods=semi-implicit-euler,rk4");
        const slider = await playground.page.locator("#dial-dt").boundingBox();
        await playground.watch(8);
        assert.match(await row("semi-implicit-euler"), /blew up/);
        assert.deepEqual(await playground.page.locator("#dial-dt").boundingBox(), slider);
        assert.doesNotMatch(await row("rk4"), /blew up/);
        assert.match(await playground.text("#announcer"), /^semi-implicit-euler blew up: [^.]*\.$/);
        const step = await playground.step();
        await playground.watch(2);
        assert.ok((await playground.step()) > step);
        await playground.assertMatchesCommandLine();
    });

    test("a method that cannot take a step is labelled, and the rest go on", async (playground) => {
        // Backward Euler spirals into the sun, where its equation has no solution.
        await playground.open("scene=orbit&dt=0.2&methods=rk4,backward-euler");
        await playground.watch(4);
        assert.match(await playground.text("#announcer"), /^backward-euler stopped: [^.]*\.$/);
        await playground.press("s");
        assert.match(await playground.text("#working article:last-child"), /No step: /);
        assert.deepEqual(
            (await playground.rows()).map(({ method, step }) => [method, step]),
            [["rk4", "51"]],
        );
    });

    test("every scene is drawn at its sliders' ends, and no frame does much work", async (playground) => {
        await playground.open("scene=balls&friction=0.1&elasticity=1");
        for (const title of await playground.page.locator("nav button").allTextContents()) {
            await playground.click(title);
            await playground.watch(1);
            for (const end of ["Home", "End"]) {
                for (const slider of (await playground.page.getByRole("slider").all()).reverse())
                    await slider.press(end);
                await playground.watch(1);
                assert.ok((await playground.step()) > 0, `${title} at ${end}`);
            }
        }
        const most = await playground.page.evaluate(() => window.mostWork);
        assert.ok(most > 0 && most < 70e6, String(most));
    });

    test("a slider says why the balls jump, and plays a run that has ended again", async (playground) => {
        await playground.open("scene=balls&dt=0.1");
        await playground.watch(1);
        await playground.slide("Elasticity", 0.5);
        assert.match(await playground.text("#remark"), /computed again from t = 0/);
        await playground.watch(20);
        assert.deepEqual([await playground.text("#remark"), await playground.step()], ["", 200]);
        await playground.slide("Elasticity", 0.7);
        await playground.watch(1);
        assert.equal(await playground.step(), 10);
    });
});
