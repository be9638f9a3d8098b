import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { pixelsOf } from "./support/gestures";
import { field } from "./support/playground";
import { DESKTOP, suite } from "./support/suite";

const SWING =
    "[scenario]\nt_end = 6\ndt = 0.1\n[model]\nq'' = -k*q\n[set]\nw = 2\nk = w^2\nq' = 1\nunused = 3\n[invariants]\nE = q'^2 + k*q^2\n";

suite("your own system", (test) => {
    test("starts from three examples, which give the command's numbers", async (playground) => {
        await playground.open("scene=system");
        for (const [name, equation, chart] of [
            ["Lorenz", "x' = sigma*(y - x)", "x"],
            ["Epidemic", "S' = -infections", "people"],
            ["Double pendulum", "bend = upper - lower", "energy"],
        ]) {
            await playground.click(name);
            await playground.watch(2);
            assert.ok((await playground.page.locator("#system-text").inputValue()).includes(equation));
            assert.equal(await playground.text("#energy-title"), chart);
            await playground.assertMatchesCommandLine();
        }
    });

    test("has a slider for each free number, which the lines below it follow", async (playground) => {
        await playground.open("scene=system&methods=euler");
        await playground.type("system", SWING);
        assert.deepEqual(await playground.page.locator("#dials label").allTextContents(), ["Time step", "w", "q'"]);
        await playground.slide("w", 3);
        await playground.slide("q'", 0.5);
        await playground.watch(2);
        // The motion is (0.5/3) sin 3t, and each step of Euler's multiplies E by 1 + (wh)^2.
        const [{ t, q, E, error }] = await playground.rows();
        assert.ok(Math.abs(Math.abs(Number(q) - Math.sin(3 * Number(t)) / 6) - Number(error)) < 1e-11);
        assert.ok(Math.abs(Number(E) - 0.25 * 1.09 ** 10) < 1e-12);
        await playground.assertMatchesCommandLine();

        // An edit keeps a slider, unless it is to that slider's line.
        await playground.type("system", SWING.replace("w = 2", "w = 1"));
        assert.match(await playground.command(), /--set "q'=0.5"$/);
        const command = await playground.command();
        await playground.load(await playground.addressOnceItHas("w+%3D+1"));
        assert.equal(await playground.command(), command);
    });

    test("draws the axes that are chosen", async (playground) => {
        await playground.open(`scene=system&methods=euler&${field("system", SWING)}`);
        await playground.press("s");
        const marker = async () => (await pixelsOf(playground, "#stage", "#D55E00"))[0];
        const before = await marker();
        await playground.page.getByLabel("Across").selectOption("t");
        await playground.catchUp();
        assert.ok((await marker()).x < before.x - 100);
    });

    test("shows a mistake at its line, while the last good version runs", async (playground) => {
        await playground.open(`scene=system&${field("system", SWING)}`);
        await playground.watch(1);
        const rows = await playground.rows();
        for (const [from, to, expected] of [
            ["-k*q", "-kk*q", /^Line 5: “kk”/],
            ["w^2", "w^", /^Line 8: /],
            ["w = 2", "w = 2\nw = 3", /^Line 8: “w”: this is repeated/],
            ["unused", "t", /^Line 10: /],
            ["t_end = 6", "t_end = -1", /^Line 2: /],
            ["dt = 0.1", "dt = 1e-9", /^Line 3: .*20000 steps/],
            ["dt = 0.1", "precision = f32", /^Line 3: .*only t_end, dt/],
            ["[set]", "[vary]", /^Line 6: /],
            ["E =", "error =", /^Line 12: .*column/],
            ["[set]", `${Array.from({ length: 30 }, (_, i) => `u${i}' = 1`).join("\n")}\n[set]`, /at most 24/],
        ] as const) {
            await playground.type("system", SWING.replace(from, to));
            assert.match(await playground.text("#system-text-mistake"), expected);
            assert.deepEqual(await playground.rows(), rows);
        }
    });

    test("ends the grey path where it cannot be trusted, and gives no error after that", async (playground) => {
        await playground.open("scene=system");
        assert.equal((await playground.text("#captions")).trim(), "Grey is an adaptive run at a tight tolerance.");
        await playground.click("Chaos ends the grey path");
        const end = async () => Number(/ends at t = ([\d.]+\d)/.exec(await playground.text("#captions"))?.[1]);
        // Errors grow by e^0.9 in a unit of time, so nine digits last for 23, after about 15 of spiralling out.
        assert.ok((await end()) > 23 && (await end()) < 45);
        await playground.watch(10);
        assert.equal((await playground.standing("rk4"))[0], "unknown");
        await playground.assertMatchesCommandLine();

        // 1/(1 - t) has a pole at 1.
        await playground.type("system", "[scenario]\nt_end = 2\n[model]\nx' = x^2\n[set]\nx = 1");
        assert.ok(Math.abs((await end()) - 1) < 0.01);
    });

    test("takes the grey path from [exact], for as long as that solves the system", async (playground) => {
        const system = "[model]\nn' = -n\n[set]\nn = 1\n[exact]\nn = exp(-t)";
        await playground.open(`scene=system&dt=0.1&methods=euler&${field("system", system)}`);
        await playground.watch(3);
        assert.equal((await playground.text("#captions")).trim(), "Grey is your [exact] solution.");
        const [{ step, t, error }] = await playground.rows();
        assert.ok(Math.abs(Math.exp(-Number(t)) - 0.9 ** Number(step) - Number(error)) < 1e-15);
        await playground.assertMatchesCommandLine();

        await playground.slide("n", 2);
        assert.match(await playground.text("#captions"), /adaptive run .* \[exact\] does not fit/);
        await playground.assertMatchesCommandLine();
    });

    test(
        "runs each of the command line's examples, with the methods that it names",
        async (playground) => {
            await playground.open("scene=system");
            const names = readdirSync("examples/models");
            assert.ok(names.length > 0);
            for (const name of names) {
                const text = readFileSync(`examples/models/${name}`, "utf8");
                await playground.type("system", text);
                assert.equal(await playground.text("#system-text-mistake"), "", name);
                assert.doesNotMatch(await playground.text("#captions"), /It ends/, name);
                const methods = /^method = (.*)/m.exec(text)?.[1] ?? "euler,rk4,heun";
                assert.ok((await playground.command()).includes(` --method ${methods} `), name);
                await playground.click("Reset");
                await playground.click("Step");
                await playground.assertMatchesCommandLine();
            }
        },
        DESKTOP,
    );

    test("reads a file as it is saved on Windows, with its step as a rate", async (playground) => {
        const system = "\uFEFF[scenario]\r\ndt = 60Hz\r\n[model]\r\nn' = -n\r\n[set]\r\nn = 1\r\n";
        await playground.open(`scene=system&${field("system", system)}`);
        await playground.watch(1);
        assert.match(await playground.command(), / --dt 1\/60 --steps 600$/);
        await playground.assertMatchesCommandLine();
    });

    test("has a grey path for a stiff system too", async (playground) => {
        const system = "[model]\ny' = -1e7*(y - cos(t)) - sin(t)\n[set]\ny = 1";
        await playground.open(`scene=system&dt=0.1&methods=backward-euler&${field("system", system)}`);
        await playground.watch(3);
        const [{ t, y, error }] = await playground.rows();
        assert.ok(Number(error) > 0 && Math.abs(Math.abs(Number(y) - Math.cos(Number(t))) - Number(error)) < 1e-9);
    });

    test("leaves out a method that has no rule for a variable of first order", async (playground) => {
        await playground.open(`scene=system&methods=rk4,leapfrog&${field("system", "[model]\nn' = -n\n[set]\nn = 1")}`);
        await playground.watch(1);
        assert.match(await playground.text("#announcer"), /^leapfrog left out: .*first order/);
        await playground.assertMatchesCommandLine();
    });

    test("works a single step, with what the method carries", async (playground) => {
        await playground.open(`scene=system&methods=velocity-verlet&${field("system", SWING)}`);
        await playground.press("s", "s");
        const lines = await playground.page.locator("#working article p").allTextContents();
        // After one step q = h and a = -4q, so that v = 1 - 2h^2.
        assert.deepEqual(
            lines.slice(0, 2).map((line) => line.replace(/\s/g, " ")),
            ["From x = 0.1, v = 0.98", "a = −0.4 (kept from the last step)"],
        );
        assert.equal(lines[lines.length - 1], "To x = 0.196, v = 0.9208");
    });
});
