import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pixelsOf } from "./support/gestures";
import { field, SCENES, type Playground } from "./support/playground";
import { DESKTOP, suite } from "./support/suite";

const KICK_THEN_DRIFT = "[step]\nv = v + h*f(t, x, v)\nx = x + h*v\n";
const HEUN_3 = "[tableau]\na2 = 1/3\na3 = 0, 2/3\nb = 1/4, 0, 3/4\n";

/** The rows of one method, without its name. */
async function rowsOf(playground: Playground, name: string): Promise<unknown[]> {
    return (await playground.rows()).filter(({ method }) => method === name).map((row) => ({ ...row, method: "" }));
}

suite("your own method", (test) => {
    test(
        "starts from any built-in one, and then runs as that does",
        async (playground) => {
            const { page } = playground;
            await playground.open("scene=cannon");
            const names = await page.locator("#method-starter optgroup option").allTextContents();
            for (let first = 0; first < names.length; first += 5) {
                const five = names.slice(first, first + 5);
                await playground.open(`scene=cannon&dt=0.2&methods=${five.join()}`);
                await playground.watch(1);
                await playground.click("Write your own");
                for (const name of five) {
                    await page.getByLabel("Start from", { exact: true }).last().selectOption(name);
                    const own = await rowsOf(playground, "my-method");
                    assert.ok(own.length > 0, name);
                    assert.deepEqual(own, await rowsOf(playground, name), name);
                }
            }
        },
        DESKTOP,
    );

    test("races as it is typed, goes to every scene, and gives the command's numbers", async (playground) => {
        await playground.open("scene=cannon&methods=semi-implicit-euler");
        await playground.watch(1);
        await playground.click("Write your own");
        await playground.page.keyboard.press("Control+a");
        // S, R and the space are the page's keys everywhere else.
        await playground.page.keyboard.type("[step] # r s\nv=v+h*f(t,x,v)\nx=x+h*v");
        assert.equal(await playground.step(), 5);
        assert.deepEqual(await rowsOf(playground, "my-method"), await rowsOf(playground, "semi-implicit-euler"));
        for (const [i] of SCENES.entries()) {
            await playground.page.locator("nav button").nth(i).click();
            await playground.watch(1);
            assert.match(await playground.command(), /,my-method\.ini /);
            await playground.assertMatchesCommandLine();
        }
    });

    test("shows a mistake at its line, while the last good version runs", async (playground) => {
        await playground.open(`scene=spring&methods=my-method&${field("method", KICK_THEN_DRIFT)}`);
        await playground.watch(1);
        const rows = await playground.rows();
        for (const [text, line, named] of [
            ["# é\n[step]\nv = v + h*f(t, x, v)\nx = x + h*vv", "4", "“vv”"],
            ["[tableau]\nc = 0, 1\na2 = 1/2\nb = 0, 1", "2", ""],
            [`[method]\nname = rk4\n${KICK_THEN_DRIFT}`, "2", "“rk4”"],
            [`[step]\nx = ${"(".repeat(5000)}x`, "2", ""],
        ]) {
            await playground.type("method", text);
            assert.ok((await playground.text("#method-text-mistake")).startsWith(`Line ${line}: ${named}`), text);
            assert.equal(await playground.text("#own-method .wrong"), line);
            assert.deepEqual(
                [await playground.rows(), await playground.files()],
                [rows, { "my-method.ini": KICK_THEN_DRIFT }],
            );
        }
        await playground.type("method", "#".repeat(30_000));
        assert.match(await playground.text("#method-text-mistake"), /at most 20000 characters/);
        await playground.type("method", HEUN_3);
        assert.equal(await playground.text("#method-text-mistake"), "");
        await playground.assertMatchesCommandLine();
    });

    test("gives the order that theory does, or says that there is none", async (playground) => {
        await playground.open(`scene=feather&${field("method", KICK_THEN_DRIFT)}`);
        for (const [text, expected] of [
            [HEUN_3, /orbit: 3\.0.*spring: 3\.0.*conditions: 3\./],
            [HEUN_3.replace("0, 2/3", "1/3, 1/3"), /orbit: 2\.0.*spring: 2\.0.*conditions: 2\./],
            // Leapfrog gives the force the old velocity, which matters only under damping.
            ["[step]\nx = x + h/2*v\nv = v + h*f(t + h/2, x, v)\nx = x + h/2*v", /orbit: 2\.0.*spring: 1\.0\.$/],
            [KICK_THEN_DRIFT.replace("h*f", "0.99*h*f"), /orbit: none, as it converges to the wrong motion/],
        ] as const) {
            await playground.type("method", text);
            await playground.page.evaluate(() => {
                while (document.querySelector("#order")?.textContent === "Measuring…") window.showFrames(1, 0);
            });
            assert.match(await playground.text("#order"), expected);
        }
    });

    test("puts the scene's h·λ on the side of its region that theory does", async (playground) => {
        const euler = field("method", "[tableau]\nb = 1");
        const kick = field("method", KICK_THEN_DRIFT);
        const lorenz = field("system", "[model]\nx' = 10*(y - x)\ny' = 28*x - y - x*z\nz' = x*y - 8/3*z");
        for (const [fields, expected] of [
            // The limits are sqrt(3) on the imaginary axis for three stages, 2 for the symplectic step, and -2 for Euler.
            [`scene=spring&dt=0.34&${field("method", HEUN_3)}`, "±1.7i is inside"],
            [`scene=spring&dt=0.35&${field("method", HEUN_3)}`, "±1.75i is outside"],
            [`scene=spring&dt=0.39&${kick}`, "±1.95i is inside"],
            [`scene=spring&dt=0.41&${kick}`, "±2.05i is outside"],
            [`scene=spring&dt=0.1&drag=4&stiffness=20&${euler}`, "−0.2 ± 0.4i is inside"],
            [`scene=feather&dt=0.3&drag=7&${kick}`, "−2.1 is outside"],
            // At Lorenz's origin the fastest decay is (11 + sqrt(1201))/2.
            [`scene=system&dt=0.1&${euler}&${lorenz}`, "−2.28 is outside"],
        ]) {
            await playground.open(fields);
            assert.equal(await playground.text("#region-verdict"), `This scene's h·λ = ${expected}.`);
        }

        // Euler's region is a disc, whose area is 2 pi times the mean square distance from its centre. A square's is
        // 6 times that, and any other shape's is less than a disc's too. No mark covers it here.
        await playground.open(`scene=spring&dt=0.5&${euler}`);
        await playground.settle();
        const shaded = await playground.page.locator("#region").evaluate((canvas: HTMLCanvasElement) => {
            const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
            const found = [];
            for (let i = 0; i < data.length; i += 4)
                if (data[i + 2] - data[i + 1] > 100 && data[i + 3] > 50)
                    found.push([(i / 4) % canvas.width, Math.floor(i / 4 / canvas.width)]);
            return found;
        });
        const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
        const [cx, cy] = [mean(shaded.map(([x]) => x)), mean(shaded.map(([, y]) => y))];
        const ratio = shaded.length / mean(shaded.map(([x, y]) => (x - cx) ** 2 + (y - cy) ** 2));
        assert.ok(Math.abs(ratio - 2 * Math.PI) < 0.05, String(ratio));
    });

    test("travels in a link, as text", async (playground) => {
        const name = '<img src=x onerror="document.title=1">&amp;';
        const text = `# 100% of a+b &methods=euler #, é ’ </textarea>\n[method]\nname = ${name}\n${KICK_THEN_DRIFT}`;
        await playground.open("scene=spring");
        await playground.click("Write your own");
        await playground.type("method", text);
        await playground.load(await playground.addressOnceItHas("onerror"));
        await playground.click("Step");
        assert.equal(await playground.page.locator("#method-text").inputValue(), text);
        assert.equal(await playground.text("#working article:last-child h3"), name);
        assert.equal(await playground.page.locator("img").count(), 0);
        assert.ok((await pixelsOf(playground, "#stage", "#8A2BE2")).length > 0);
    });

    test(
        "downloads, and so does a system",
        async (playground) => {
            const { page } = playground;
            const files = { "my-method.ini": `# é\n${HEUN_3}`, "my-system.ini": "[model]\nx’ = −x\n[set]\nx = 1\n" };
            await playground.open(
                `scene=system&${field("method", files["my-method.ini"])}&${field("system", files["my-system.ini"])}`,
            );
            for (const [name, text] of Object.entries(files)) {
                const [download] = await Promise.all([
                    page.waitForEvent("download"),
                    page.getByRole("link", { name }).click(),
                ]);
                assert.deepEqual(
                    [download.suggestedFilename(), readFileSync(await download.path(), "utf8")],
                    [name, text],
                );
            }
            await playground.watch(1);
            await playground.assertMatchesCommandLine();

            // Anywhere else, Enter fires the cannon.
            await playground.click("Cannon");
            await Promise.all([page.waitForEvent("download"), page.getByRole("link").press("Enter")]);
        },
        DESKTOP,
    );
});
