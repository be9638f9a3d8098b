import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import type { Playground } from "./support/playground";
import { suite } from "./support/suite";

/** Works out typeset arithmetic, as a student with a calculator would. */
function calculate(typeset: string): number {
    const exponent = (raised: string): string => raised.replace(/./g, (c) => "-0123456789"["⁻⁰¹²³⁴⁵⁶⁷⁸⁹".indexOf(c)]);
    const plain = typeset
        .replace(/×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)/g, (_, raised: string) => `e${exponent(raised)}`)
        .replace(/²/g, "**2")
        .replace(/×/g, "*")
        .replace(/−/g, "-");
    return runInNewContext(plain, { exp: Math.exp, max: Math.max }) as number;
}

function assertNear(actual: number, expected: number, what: string): void {
    assert.ok(Math.abs(actual - expected) <= 2e-4 * (1 + Math.abs(expected)), `${what}: ${actual}, not ${expected}`);
}

async function cardLines({ page }: Playground, card: number): Promise<string[]> {
    const lines = await page.locator("#working article").nth(card).locator("p").allTextContents();
    return lines.map((line) => line.replace(/\s/g, " "));
}

suite("a single step", (test) => {
    test("shows Euler's first step as it is done by hand, along either axis", async (playground) => {
        await playground.open("scene=cannon&methods=euler&dt=0.1&angle=30&gravity=10&drag=0");
        await playground.press("s");
        assert.deepEqual(await cardLines(playground, 0), [
            "From x = 0, v = 7.5",
            "a = f(t, x, v) = −10",
            "x′ = x + h·v = 0 + 0.1 × 7.5 = 0.75",
            "v′ = v + h·a = 7.5 + 0.1 × (−10) = 6.5",
        ]);
        await playground.page.getByLabel("Component").selectOption("horizontal");
        assert.equal((await cardLines(playground, 0))[2], "x′ = x + h·v = 0 + 0.1 × 12.99 = 1.299");
        await playground.click("Play");
        assert.ok(await playground.page.locator("#working").isHidden());
    });

    test("adds up for every method, and ends at the state that the run reached", async (playground) => {
        await playground.open();
        const methods = await playground.page.locator("#standings label").allTextContents();
        let sums = 0;
        for (let first = 0; first < methods.length; first += 6) {
            const racing = methods.slice(first, first + 6);
            await playground.open(`scene=cannon&dt=0.2&drag=1&methods=${racing.join(",")}`);
            await playground.press("s", "s", "s");
            for (const line of await playground.page.locator("#working p:has(.filled)").allTextContents()) {
                const [filled, result] = line.split(/ =\s/).slice(-2);
                if (filled.includes("f(")) continue; // an implicit method's force is no sum
                assertNear(calculate(filled), calculate(result), line);
                sums++;
            }
            for (const [card, { method, y, vy }] of (await playground.rows()).entries()) {
                const lines = await cardLines(playground, card);
                const end = (name: string): number => {
                    const line = lines.find((text) => text.startsWith(`${name} = `));
                    const stated = new RegExp(`${name} = ([−\\d.]*\\d)`).exec(lines[lines.length - 1])?.[1];
                    return calculate(line?.split(" = ").pop() ?? stated ?? "NaN");
                };
                assertNear(end("x′"), Number(y), `${method}'s position`);
                assertNear(end("v′"), Number(vy), `${method}'s velocity`);
                assert.doesNotMatch(lines.join(), /wall/);
            }
        }
        assert.ok(sums >= 40, `only ${sums} sums were shown`);
    });

    test("says when a wall changed the formula's result", async (playground) => {
        await playground.open("scene=cannon&methods=trapezoid&dt=0.5&angle=5&gravity=10&drag=0&elasticity=0");
        await playground.press("s");
        assert.equal((await cardLines(playground, 0)).pop(), "The wall makes that x′ = 0, v′ = 0.");
    });

    test("leaves the Step button where it was", async (playground) => {
        const button = playground.page.getByRole("button", { name: "Step", exact: true });
        await playground.open();
        const before = await button.boundingBox();
        await playground.click("Step");
        assert.deepEqual(await button.boundingBox(), before);
    });
});
