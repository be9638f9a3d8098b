import assert from "node:assert/strict";
import axe from "axe-core";
import { pixelsOf } from "./support/gestures";
import { SCENES, type Playground } from "./support/playground";
import { DESKTOP, PHONE, suite } from "./support/suite";

async function assertAccessible({ page }: Playground, what: string): Promise<void> {
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
    assert.ok(passes.length > 20, "axe has looked at the page");
    assert.deepEqual(
        violations.flatMap(({ help, nodes }) => nodes.map(({ html }) => `${what}: ${help}: ${html}`)),
        [],
    );
}

suite("reading the page", (test) => {
    for (const [name, device, scenes] of [
        ["a desktop", DESKTOP, SCENES],
        ["a phone", PHONE, ["balls", "system"]],
    ] as const) {
        const check = async (playground: Playground): Promise<void> => {
            for (const scene of scenes) {
                await playground.open(`scene=${scene}`);
                await assertAccessible(playground, scene);
            }
            await playground.open("scene=spring&no-such-setting");
            await assertAccessible(playground, "a notice");
            await playground.open("scene=spring&dt=0.5&methods=euler,radau5");
            await playground.click("Write your own");
            await playground.type("method", "[step]\nx = y");
            await playground.watch(5);
            await playground.click("Step");
            await assertAccessible(playground, "a mistake, a mishap and a single step");
        };
        test(`axe finds nothing against accessibility on ${name}`, check, device);
    }

    test("every control has a name, and Tab reaches it", async (playground) => {
        const { page } = playground;
        await playground.open("scene=system");
        await playground.click("Write your own");
        const tree = await page.locator("body").ariaSnapshot();
        assert.match(tree, /- slider "Time step"/);
        assert.doesNotMatch(tree, /- (button|slider|checkbox|combobox|textbox|img|application)(?! ")/);

        const controls = page.locator(":is(a, button, input, select, textarea, summary, [tabindex]):visible");
        const count = await controls.evaluateAll((all) => {
            for (const control of all)
                control.addEventListener("focus", () => control.setAttribute("data-reached", ""));
            return all.length;
        });
        await controls.first().focus();
        for (let i = 0; i < count; i++) await page.keyboard.press("Tab");
        assert.equal(await controls.and(page.locator(":not([data-reached])")).count(), 0);
    });

    test("methods that race together have colours of their own", async (playground) => {
        for (const methods of [
            "euler,backward-euler,forest-ruth,stormer",
            "euler-richardson,leapfrog,blanes-moan,frame-friction,ralston,ab2",
        ]) {
            await playground.open(`scene=spring&methods=${methods}`);
            const fills = await playground.page
                .locator("#standings label:has(:checked) path")
                .evaluateAll((paths) => paths.map((path) => path.getAttribute("fill") ?? ""));
            assert.equal(new Set(fills).size, methods.split(",").length);
            for (const fill of fills) assert.ok((await pixelsOf(playground, "#stage", fill)).length > 0);
        }
    });

    test("a drift of a millionth of the energy fills the chart", async (playground) => {
        await playground.open("scene=orbit&methods=rk4&energy=shared");
        await playground.watch(12);
        const heights = (await pixelsOf(playground, "#energy-chart", "#CC79A7")).map(({ y }) => y);
        assert.ok(Math.max(...heights) - Math.min(...heights) > 80);
    });

    test("the orbit's defaults show RK4's drift beside Euler's", async (playground) => {
        await playground.open("scene=orbit");
        await playground.watch(24);
        const line = (await pixelsOf(playground, "#energy-chart", "#CC79A7")).sort((one, other) => one.x - other.x);
        // RK4 loses energy, so its line falls.
        assert.ok(line[line.length - 1].y - line[0].y > 20);
    });

    for (const device of [undefined, PHONE]) {
        const check = async (playground: Playground): Promise<void> => {
            await playground.open(
                "scene=spring&dt=0.41&methods=euler,semi-implicit-euler,rk4,velocity-verlet,backward-euler",
            );
            for (let seconds = 0; seconds < 15; seconds += 3) {
                await playground.watch(3);
                const gaps = await playground.page.locator("#standings td:visible").evaluateAll((cells) =>
                    cells.map((cell) => {
                        const text = document.createRange();
                        text.selectNodeContents(cell);
                        return cell.getBoundingClientRect().width - text.getBoundingClientRect().width;
                    }),
                );
                assert.ok(Math.min(...gaps) >= 5, gaps.join());
            }
        };
        test(`the table's columns stay apart${device ? " on a phone" : ""}`, check, device);
    }
});
