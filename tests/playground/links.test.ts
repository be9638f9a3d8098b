import assert from "node:assert/strict";
import { field, Playground } from "./support/playground";
import { DESKTOP, suite } from "./support/suite";

const MARKUP = encodeURIComponent('<img id="x" src="x">');

/** Each with the scene that it must fall back to, and what the notice must name. */
const DAMAGED = [
    ["scene=volcano", "cannon", "volcano"],
    ["%E0%A4%A", "cannon", "no setting"],
    ["scene=spring&stiffness=50&dt=0", "spring", "dt"],
    ["scene=spring&dt=1/0", "spring", "1/0"],
    ["scene=spring&drag=", "spring", "drag"],
    ["scene=spring&stiffness=1e999", "spring", "stiffness"],
    ["scene=spring&methods=rk4,rk5", "spring", "rk5"],
    ["scene=spring&methods=euler,rk3,rk4,heun,pefrl,jolt,godot", "spring", "at most 6"],
    ["scene=spring&__proto__=1", "spring", "__proto__"],
    ["scene=balls&balls=1,2,3", "balls", "80 numbers"],
    ["scene=balls&impact=squash", "balls", "squash"],
    ["scene=balls&snap=yes", "balls", "yes"],
    ["scene=orbit&rtol=0.5", "orbit", "rtol"],
    ["scene=orbit&adaptive=euler", "orbit", "dopri5"],
    ["scene=spring&methods=my-method", "spring", "does not hold its text"],
    [`scene=spring&${field("method", "[step]\nx = x + h*w")}`, "spring", "line 2"],
    [`scene=system&${field("system", "[model]\nx' = -x\n[set]\nx = 1/0")}`, "system", "line 4"],
    [`scene=system&system=${MARKUP}`, "system", '<img id="x" src="x">'],
    [`scene=${MARKUP}`, "cannon", '<img id="x" src="x">'],
    [`scene=spring&methods=${MARKUP}`, "spring", '<img id="x" src="x">'],
];

suite("links", (test) => {
    test("the address comes to hold every setting, and gives the same run again", async (playground) => {
        const { page } = playground;
        await playground.open("scene=balls&dt=1/60");
        await playground.watch(1);
        await playground.press("Enter", "ArrowUp", "Enter");
        await page.getByRole("checkbox", { name: "rk4" }).check();
        await page.getByRole("combobox", { name: "Bounce" }).selectOption("reflect");
        await page.getByLabel("Whole-pixel positions").check();
        await playground.slide("Elasticity", 0.35);
        await playground.watch(1);
        const [command, rows] = [await playground.command(), await playground.rows()];
        await playground.load(await playground.addressOnceItHas("elasticity=0.35"));
        await playground.watch(1);
        assert.equal(await playground.command(), command);
        assert.deepEqual(await playground.rows(), rows);
        assert.equal(await page.getByRole("slider", { name: "Elasticity" }).inputValue(), "0.35");
        assert.ok(await page.locator("#notice").isHidden());
    });

    test("links that release 1.0.0 wrote open whole", async (playground) => {
        const balls = Array.from({ length: 20 }, (_, i) => [5 + 9.5 * i, 100, -12.5, i]).join();
        for (const fields of [
            "scene=cannon&dt=1/60&methods=euler,rk4&angle=45&gravity=1.62&drag=0.8&wind=-9&elasticity=0.25",
            `scene=balls&dt=1/30&methods=euler&gravity=0&friction=0.9&elasticity=1&impact=reflect&snap=1&balls=${balls}`,
            "scene=feather&dt=0.3&methods=box2d,jolt&gravity=9.81&drag=7.5",
            "scene=skydiver&dt=1.1&methods=rk4,backward-euler&opens=5&gravity=9.81&drag=0.18&canopy=2",
            "scene=spring&dt=0.41&methods=semi-implicit-euler,rk4&stiffness=25&drag=0",
            "scene=orbit&dt=0.25&methods=rk4,velocity-verlet&eccentricity=0.5&gravity=1",
        ]) {
            await playground.open(fields);
            await playground.page.evaluate(() => {
                Object.defineProperty(navigator, "clipboard", {
                    configurable: true,
                    value: { writeText: (text: string) => (document.title = text) },
                });
            });
            await playground.click("Copy link");
            assert.ok((await playground.page.title()).includes(`#${fields}`), fields);
        }
    });

    test("a link may use a method's alias", async (playground) => {
        await playground.open("scene=spring&methods=rk45,rk23,dopri5");
        assert.match(await playground.command(), /--method dopri5,bs3 /);
    });

    test("Back returns to the exercise, and so does the scene's tab", async (playground) => {
        const { page } = playground;
        await playground.open("scene=spring&stiffness=50");
        await playground.slide("Drag", 1.5);
        await playground.click("Orbit");
        await playground.click("Spring");
        assert.deepEqual([await playground.setting("k"), await playground.setting("c")], [[50], [1.5]]);
        await playground.click("The defaults");
        for (const expected of [/k=50,c=1.5/, /run orbit/, /k=50,c=1.5/]) {
            await page.evaluate(async () => {
                const noticed = new Promise((resolve) => window.addEventListener("hashchange", resolve));
                history.back();
                await noticed;
            });
            assert.match(await playground.command(), expected);
        }
    });

    test("a damaged address stays to be mended, until a change takes it and its notice away", async (playground) => {
        const { page } = playground;
        await playground.open("scene=spring&stiffness=500");
        // A timer that is set now fires after any shorter one that the page has set.
        await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 400)));
        assert.equal(await page.evaluate(() => location.hash), "#scene=spring&stiffness=500");
        assert.ok(await page.locator("#notice").isVisible());
        await playground.slide("Stiffness", 30);
        assert.ok(await page.locator("#notice").isHidden());
        await playground.addressOnceItHas("stiffness=30");
    });

    test("links to the methods of release 1.0.0 still open", async (playground) => {
        for (const methods of [
            "euler,semi-implicit-euler,trapezoid,euler-richardson,rk4,heun",
            "rk3,dopri5,velocity-verlet,leapfrog,forest-ruth,pefrl",
            "yoshida6,blanes-moan,box2d,box2d-v2,bullet,godot",
            "jolt,frame-friction,backward-euler,implicit-trapezoid,implicit-midpoint",
        ]) {
            await playground.open(`scene=spring&dt=0.05&methods=${methods}&stiffness=25&drag=0`);
            const racing = await playground.page.locator("#standings label:has(:checked)").allTextContents();
            assert.deepEqual(racing.sort(), methods.split(",").sort());
        }
    });

    test(
        "the buttons copy the command and the link",
        async (playground) => {
            const { page } = playground;
            const copiedBy = async (button: string): Promise<string> => {
                await playground.open("scene=orbit&eccentricity=0.25");
                await playground.click(button);
                await page.getByText("Copied.").waitFor();
                return page.evaluate(() => navigator.clipboard.readText());
            };
            assert.equal(await copiedBy("Copy command"), await playground.command());
            assert.match(await copiedBy("Copy link"), /^file:.*#scene=orbit&.*eccentricity=0\.25/);
        },
        { permissions: ["clipboard-read", "clipboard-write"] },
    );

    test("a link pasted into the open page takes effect", async (playground) => {
        await playground.load("scene=spring");
        await playground.open("scene=orbit&gravity=2");
        assert.deepEqual(await playground.setting("mu"), [2]);
    });

    test("a damaged link gives the defaults, and a notice in plain text", async (playground) => {
        const defaults = new Map<string, string>();
        for (const scene of new Set(DAMAGED.map(([, scene]) => scene))) {
            await playground.open(`scene=${scene}`);
            defaults.set(scene, await playground.command());
        }
        for (const [fragment, scene, named] of DAMAGED) {
            await playground.open(fragment);
            assert.equal(await playground.command(), defaults.get(scene), fragment);
            assert.ok((await playground.page.getByRole("alert").innerText()).includes(named), fragment);
            assert.equal(await playground.page.locator("img").count(), 0);
        }
        await playground.click("Dismiss");
        assert.ok(await playground.page.locator("#notice").isHidden());
    });

    test(
        "the file is the only thing that the page ever requests",
        async (playground) => {
            const requested: string[] = [];
            playground.page.on("request", (request) => requested.push(request.url()));
            await playground.open();
            for (const title of await playground.page.locator("nav button").allTextContents()) {
                await playground.click(title);
                await playground.watch(1);
            }
            assert.deepEqual(requested, [Playground.address]);
        },
        DESKTOP,
    );
});
