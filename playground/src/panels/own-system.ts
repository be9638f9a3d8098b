// The editor of the student's system.
import type { Player } from "../run/player";
import { editedSystem } from "../scenes/system";
import { byId, part, type Refresh } from "./dom";
import { editor } from "./editor";

export function ownSystem(player: Player, redraw: () => void): Refresh {
    const edited = {
        text: () => player.settings.scene.system?.text,
        source: () => player.settings.scene,
        accept: (text: string) => player.adjust(editedSystem(player.settings, text)),
    };
    const refreshEditor = editor(byId("system-text", HTMLTextAreaElement), edited, redraw);
    return () => {
        part("own-system").hidden = !player.settings.scene.system;
        if (player.settings.scene.system) refreshEditor();
    };
}
