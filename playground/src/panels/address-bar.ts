// Keeps the URL's fragment and the settings in step, both ways.
import { readFragment, writeFragment } from "../run/fragment";
import type { Player } from "../run/player";
import type { Settings } from "../run/settings";
import { whenChanged, type Refresh } from "./dom";
import { hideNotice, showNotice } from "./notice";

/** Browsers refuse to rewrite the address as often as a slider moves. */
const SETTLE_MILLISECONDS = 300;

export function settingsFromAddress(): Settings {
    const { settings, damage } = readFragment(location.hash);
    if (damage) showNotice(`This link is damaged: ${damage}. These are the default settings instead.`);
    else hideNotice();
    return settings;
}

export function addressBar(player: Player): Refresh {
    let pending = 0;
    window.addEventListener("hashchange", () => {
        clearTimeout(pending);
        player.load(settingsFromAddress());
        player.play();
    });
    return whenChanged(
        () => player.settings,
        () => {
            clearTimeout(pending);
            pending = window.setTimeout(
                () => history.replaceState(null, "", writeFragment(player.settings)),
                SETTLE_MILLISECONDS,
            );
        },
    );
}
