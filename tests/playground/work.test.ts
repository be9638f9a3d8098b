// Nothing may block the page. These tests count the engine's work, in basic blocks of C, and so need no browser.
import "./support/no-screen";

import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { loadModule } from "../../playground/src/engine/module";
import { IMPACTS } from "../../playground/src/engine/race";
import { STUDY_ALLOWANCE, Task, workDone } from "../../playground/src/engine/work";
import { measureCosts } from "../../playground/src/run/cost";
import { readFragment } from "../../playground/src/run/fragment";
import { Player } from "../../playground/src/run/player";
import { changed, type Change, type Settings } from "../../playground/src/run/settings";
import { field, SCENES } from "./support/playground";

/** A quarter of a second or so, and a few seconds. */
const [MOST_IN_A_FRAME, MOST_IN_A_RUN] = [70e6, 700e6];

function settingsOf(fragment: string): Settings {
    const { settings, damage } = readFragment(fragment);
    assert.equal(damage, undefined);
    return settings;
}

/** Each slider at either end, and each way to bounce. */
function corners(settings: Settings): Settings[] {
    const { dtStops, dials, hasBalls } = settings.scene;
    const axes: Change[][] = [
        [{ dt: Math.min(...dtStops) }, { dt: Math.max(...dtStops) }],
        ...dials.map(({ key, min, max, stops }) =>
            (stops ? [stops[0], stops[stops.length - 1]] : [min, max]).map((value) => ({ dials: { [key]: value } })),
        ),
        hasBalls ? IMPACTS.map((impact) => ({ impact })) : [{}],
    ];
    return axes.reduce<Settings[]>(
        (all, axis) => all.flatMap((each) => axis.map((change) => changed(each, change))),
        [settings],
    );
}

/** Asks for the whole run at once, as a slider does at its end. Returns the work of each frame, the first with the
 * start of the run in it. */
function framesToFinish(player: Player, settings: Settings): number[] {
    const frames = [];
    let before = workDone();
    player.load(settings);
    while (!player.run.advanceTo(Infinity)) {
        frames.push(workDone() - before);
        before = workDone();
        player.elapse(0);
    }
    frames.push(workDone() - before);
    player.elapse(0);
    return frames;
}

void describe("the work of a frame", () => {
    let player: Player;
    before(async () => {
        await loadModule();
        player = new Player(settingsOf(""), () => undefined);
    });

    const assertFinishes = (settings: Settings): void => {
        const frames = framesToFinish(player, settings);
        const [most, total] = [Math.max(...frames), frames.reduce((sum, work) => sum + work)];
        const what = JSON.stringify([settings.dt, settings.dials, settings.impact]);
        assert.ok(most > 0 && most <= MOST_IN_A_FRAME && total <= MOST_IN_A_RUN, `${most} of ${total} at ${what}`);
        assert.equal(player.settings, settings);
        for (const { mishap } of player.run.lanes) assert.doesNotMatch(mishap?.reason ?? "", /more work/, what);
        if (!settings.scene.system) assert.equal(player.run.path.end, undefined, what);
    };

    for (const scene of SCENES) {
        void it(`${scene}: is bounded at every combination of the sliders' ends, and the run is whole`, () => {
            const all = corners(settingsOf(`scene=${scene}`));
            assert.ok(all.length >= 8);
            all.forEach(assertFinishes);
        });
    }

    void it("is bounded for elastic balls under friction, even if they all start with the least of hops", () => {
        const hopping = Array.from({ length: 20 }, (_, i) => [5 + 10 * i, 0, 0, 1]).join();
        for (const fields of ["friction=0.1", `gravity=800&impact=locate&balls=${hopping}`])
            assertFinishes(settingsOf(`scene=balls&elasticity=1&${fields}`));
    });

    void it("is bounded for the costliest methods and tolerances", () => {
        const methods = "methods=dop853,yoshida6,blanes-moan,gauss4,radau5,backward-euler";
        assertFinishes(settingsOf(`scene=cannon&dt=1/240&gravity=1&angle=90&${methods}`));
        for (const adaptive of ["bs3", "radau5"])
            assertFinishes(settingsOf(`scene=orbit&eccentricity=0.9&gravity=4&rtol=1e-8&adaptive=${adaptive}`));
    });

    void it("is bounded for a typed method whose one step has no end in sight, and the other methods go on", () => {
        // It is costly, and it moves so far that it crosses the box hundreds of times in a step.
        const stages = Array.from({ length: 300 }, () => "a = f(t, x, v + a)").join("\n");
        const method = `[step]\na = v\n${stages}\nv = v + h*a\nx = x + 1e4*h*v`;
        const frames = framesToFinish(
            player,
            settingsOf(`scene=balls&impact=locate&elasticity=1&methods=euler,my-method&${field("method", method)}`),
        );
        assert.ok(Math.max(...frames) <= MOST_IN_A_FRAME);
        const [euler, own] = player.run.lanes;
        assert.match(own.mishap?.reason ?? "", /more work than the page allows/);
        assert.equal(euler.track.errors.length, player.run.lastStep + 1);
    });

    void it("is bounded for typed systems that are stiff, singular, restless or not a number", () => {
        for (const [model, ends] of [
            ["x' = -1e9*(x - cos(t))", false],
            ["x' = x^2", true],
            ["x'' = -1e14*x", true],
            ["x' = sqrt(-x)", true],
            ["x' = -2*sign(x) + sin(1e5*t)", true],
        ] as const) {
            const system = field("system", `[model]\n${model}\n[set]\nx = 1`);
            const frames = framesToFinish(player, settingsOf(`scene=system&methods=rk4,radau5&${system}`));
            const total = frames.reduce((sum, work) => sum + work);
            assert.ok(Math.max(...frames) <= MOST_IN_A_FRAME && total <= MOST_IN_A_RUN, `${total} for ${model}`);
            assert.equal(player.run.path.end !== undefined, ends, model);
        }
    });

    void it("is bounded while the cost chart is measured", () => {
        framesToFinish(player, settingsOf("scene=balls&friction=0.1&elasticity=1&impact=locate"));
        const study = new Task(measureCosts(player.run));
        let frames = 0;
        for (let before = workDone(); !study.proceed(STUDY_ALLOWANCE); before = workDone(), frames++) {
            assert.ok(workDone() - before <= MOST_IN_A_FRAME / 4);
            player.elapse(0);
        }
        assert.ok(frames > 1 && study.result?.curves.every(({ points }) => points.length > 1));
    });
});
