import { loadModule } from "./engine/module";
import { addressBar, settingsFromAddress } from "./panels/address-bar";
import { charts } from "./panels/charts";
import { dials } from "./panels/dials";
import { part } from "./panels/dom";
import { methodTheory } from "./panels/method-theory";
import { showNotice } from "./panels/notice";
import { ownMethod } from "./panels/own-method";
import { ownSystem } from "./panels/own-system";
import { scenePicker } from "./panels/scene-picker";
import { singleStep } from "./panels/single-step";
import { standings } from "./panels/standings";
import { takeaway } from "./panels/takeaway";
import { theatre } from "./panels/theatre";
import { Player } from "./run/player";

function start(): void {
    let stale = true;
    const redraw = (): void => {
        stale = true;
    };
    const player = new Player(settingsFromAddress(), redraw);
    // The editors come first, as they may change the run. The canvases come last, when the layout has settled.
    const panels = [ownSystem, ownMethod, addressBar, scenePicker, standings, dials, singleStep, takeaway];
    panels.push(theatre, methodTheory, charts);
    const refreshes = panels.map((panel) => panel(player, redraw));
    const refresh = (): void => {
        stale = false;
        for (const refreshPanel of refreshes) refreshPanel();
    };

    let lastFrame: number | undefined;
    const frame = (now: number): void => {
        requestAnimationFrame(frame);
        player.elapse((now - (lastFrame ?? now)) / 1000);
        lastFrame = now;
        if (stale) refresh();
    };

    new ResizeObserver(redraw).observe(part("stage"));
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
    player.elapse(0);
    refresh();
    requestAnimationFrame(frame);
}

window.addEventListener("error", ({ message }) => showNotice(`Something went wrong: ${message}`));
loadModule()
    .then(start)
    .catch((error: unknown) => showNotice(`The playground cannot start in this browser: ${String(error)}`));
