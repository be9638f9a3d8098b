import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { SCENES, type Playground } from "./support/playground";
import { suite } from "./support/suite";
import { plain } from "./support/typeset";

/** Five significant digits are off by up to this share. */
const ROUNDING = 5e-5;
const NUMBER = /\d[\d.]*(e-?\d+)?/g;

/** Works out typeset arithmetic, as a student with a calculator would. */
function calculate(typeset: string, names = {}): number {
    return runInNewContext(`with (Math) ${plain(typeset)}`, names) as number;
}

/** To within what the rounding of each of its numbers can add up to. */
function assertAddsUp(sum: string, expected: number, what: string): void {
    const nudged = [...plain(sum).matchAll(NUMBER)].map(({ index, 0: number }) => {
        const [before, after] = [plain(sum).slice(0, index), plain(sum).slice(index + number.length)];
        return `${before}${Number(number) * (1 + ROUNDING)}${after}`;
    });
    const [actual, ...others] = runInNewContext(`with (Math) [${[plain(sum), ...nudged].join()}]`) as number[];
    const slack = others.reduce((total, other) => total + Math.abs(other - actual), ROUNDING * Math.abs(expected));
    assert.ok(Math.abs(actual - expected) <= slack + 1e-12, `${what}: ${actual}, not ${expected}`);
}

async function cardLines({ page }: Playground, card: number): Promise<string[]> {
    const lines = await page.locator("#working article").nth(card).locator("p").allTextContents();
    return lines.map((line) => line.replace(/\s/g, " "));
}

/** The numbers of "a = 1, b = 2", by name. */
function valuesIn(text: string): Record<string, number> {
    const pairs = [...plain(text).matchAll(/(\w+) = (-?\d+(\.\d+)?(e-?\d+)?)/g)];
    return Object.fromEntries(pairs.map(([, name, value]) => [name, Number(value)]));
}

suite("a single step", (test) => {
    test("shows Euler's first step as it is done by hand, along either axis", async (playground) => {
        await playground.open("scene=cannon&methods=euler&dt=0.1&angle=30&gravity=10&drag=0");
        await playground.press("s");
        assert.equal(
            await playground.text("#working-law"),
            "The force law is f(t, y, v) = g − c·(v − w), with g = −10, c = 0, w = 0.",
        );
        assert.deepEqual(await cardLines(playground, 0), [
            "From y = 0, v = 7.5",
            "a = f(t, y, v) = f(0, 0, 7.5) = −10",
            "y = y + h·v = 0 + 0.1 × 7.5 = 0.75",
            "v = v + h·a = 7.5 + 0.1 × (−10) = 6.5",
            "To y = 0.75, v = 6.5",
        ]);
        await playground.page.getByLabel("Component").selectOption("horizontal");
        assert.equal((await cardLines(playground, 0))[2], "x = x + h·v = 0 + 0.1 × 12.99 = 1.299");
        await playground.click("Play");
        assert.ok(await playground.page.locator("#working").isHidden());
    });

    test("adds up in every line of every method, and ends at the state that the run reached", async (playground) => {
        await playground.open();
        const methods = await playground.page.locator("#method-starter optgroup option").allTextContents();
        assert.ok(methods.length >= 34);
        for (let first = 0; first < methods.length; first += 6) {
            await playground.open(`scene=cannon&dt=0.2&drag=1&methods=${methods.slice(first, first + 6).join(",")}`);
            await playground.press("s", "s", "s");
            for (const [card, { method, y, vy }] of (await playground.rows()).entries()) {
                const lines = await cardLines(playground, card);
                const article = playground.page.locator("#working article").nth(card);
                const sums = await article.locator("p:has(.filled)").allTextContents();
                for (const line of sums) {
                    const [filled, result] = line
                        .replace(/ \([a-z][^()]*\)$/, "")
                        .split(/ =\s/)
                        .slice(-2);
                    const force = filled.replace(/^f\(.*, (.*)\)$/, "-9.81 - ($1)").replace(/^b\(.*/, "-9.81");
                    assertAddsUp(force, calculate(result), `${method}: ${line}`);
                }
                assert.ok(sums.length >= 3 || (await article.getByRole("table").isVisible()), `${method}'s lines`);
                const end = valuesIn(lines[lines.length - 1]);
                assert.match(lines[lines.length - 1], /^To /);
                assertAddsUp(String(end.y), Number(y), `${method}'s position`);
                assertAddsUp(String(end.v), Number(vy), `${method}'s velocity`);
            }
        }
    });

    test("states a force law that gives the force which the methods get", async (playground) => {
        const extra: Record<string, string> = {
            cannon: "&drag=0.5&wind=3",
            spring: "&drag=0.5",
            balls: "&friction=0.9",
        };
        for (const scene of SCENES.filter((id) => id !== "system")) {
            await playground.open(`scene=${scene}&methods=euler${extra[scene] ?? ""}`);
            await playground.press("s", "s", "s");
            const axes = [];
            for (const component of ["horizontal", "vertical"]) {
                await playground.page.getByLabel("Component").selectOption(component);
                const [from, force] = await cardLines(playground, 0);
                axes.push({ from: valuesIn(from), force, law: await playground.text("#working-law") });
            }
            const r = Math.hypot(axes[0].from.x, axes[1].from.y);
            for (const { from, force, law } of axes) {
                const [, formula = "", values = ""] = /\) = (.*), with (.*?)\.( |$)/.exec(law) ?? [];
                const known: Record<string, number> = { ...from, ...valuesIn(values), r };
                const filled = formula.replace(/[a-z]+/g, (name) => `(${known[name]})`);
                assertAddsUp(filled, calculate(force.split(" = ")[3]), `${scene}: ${law}`);
            }
        }
    });

    test("shows a carried value being made, and then kept", async (playground) => {
        await playground.open("scene=feather&methods=velocity-verlet&dt=0.1&gravity=10&drag=2");
        await playground.press("s");
        assert.match((await cardLines(playground, 0))[1], /^a = f\(t, y, v\) = .* = −10 \(to start with\)$/);
        await playground.press("s");
        // The force saw Euler's estimate of the velocity, which is -1.
        assert.equal((await cardLines(playground, 0))[1], "a = −8 (kept from the last step)");
    });

    test("gives an engine the damping at the start of the step", async (playground) => {
        await playground.open("scene=skydiver&methods=box2d&dt=0.5&gravity=10&drag=0.2&canopy=2&opens=0.5");
        await playground.press("s");
        assert.match((await cardLines(playground, 0))[1], /^c = 0\.2 /);
        await playground.press("s");
        const lines = await cardLines(playground, 0);
        assert.match(lines[1], /^c = 2 /);
        assert.deepEqual(lines.slice(2), [
            "keep = 1/(1 + h·c) = 1/(1 + 0.5 × 2) = 0.5",
            "b(t, y, v) = b(0.5, 297.5, −5) = −10",
            "v = keep·v + h·b(t, y, v) = 0.5 × (−5) + 0.5 × (−10) = −7.5",
            "y = y + h·v = 297.5 + 0.5 × (−7.5) = 293.75",
            "To y = 293.75, v = −7.5",
        ]);
    });

    test("shows an implicit method's tableau and result", async (playground) => {
        await playground.open("scene=cannon&methods=implicit-trapezoid&dt=0.1&angle=30&gravity=10&drag=0");
        await playground.press("s");
        const cells = await playground.page.locator("#working :is(th, td)").allTextContents();
        assert.deepEqual(cells, ["0", "0", "0", "1", "0.5", "0.5", "", "0.5", "0.5"]);
        assert.equal((await cardLines(playground, 0)).pop(), "To y = 0.7, v = 6.5");
    });

    test("says when the ground changed the formula's result", async (playground) => {
        await playground.open("scene=cannon&methods=trapezoid&dt=0.5&angle=5&gravity=10&drag=0&elasticity=0");
        await playground.press("s");
        assert.equal((await cardLines(playground, 0)).pop(), "The ground makes that y = 0, v = 0.");
    });

    test("leaves the Step button where it was", async (playground) => {
        const button = playground.page.getByRole("button", { name: "Step", exact: true });
        await playground.open();
        const before = await button.boundingBox();
        await playground.click("Step");
        assert.deepEqual(await button.boundingBox(), before);
    });
});
