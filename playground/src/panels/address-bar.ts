// Keeps the URL's fragment and the settings in step, both ways.
import { readFragment, writeFragment } from "../run/fragment";
import type { Player } from "../run/player";
import type { Settings } from "../run/settings";
import type { Refresh } from "./dom";
import { hideNotice, showNotice } from "./notice";

/** Browsers refuse to rewrite the address as often as a slider moves. */
const SETTLE_MILLISECONDS = 300;

export function settingsFromAddress(): Settings {
    const { settings, damage } = readFragment(location.hash);
    if (damage) showNotice(`This link is damaged: ${damage}. These are the default settings instead.`);
    else hideNotice();
    return settings;
}

/** An address stays as it came, to be read or mended, until the user changes something. */
export function addressBar(player: Player): Refresh {
    let { settings, visits } = player;
    let pending: number | undefined;
    const forget = (): void => {
        clearTimeout(pending);
        pending = undefined;
    };
    const settle = (): void => {
        if (pending !== undefined) history.replaceState(null, "", writeFragment(settings));
        forget();
    };
    window.addEventListener("hashchange", () => {
        forget();
        player.load(settingsFromAddress());
        player.play();
        ({ settings, visits } = player);
    });

    return () => {
        if (player.settings === settings) return;
        hideNotice();
        if (player.visits !== visits) {
            settle();
            const fragment = writeFragment(player.settings);
            if (fragment !== location.hash) history.pushState(null, "", fragment);
        } else {
            forget();
            pending = window.setTimeout(settle, SETTLE_MILLISECONDS);
        }
        ({ settings, visits } = player);
    };
}
