// The scenes' tabs, and each scene's experiments.
import type { Player } from "../run/player";
import { changed, defaultsOf, type Settings } from "../run/settings";
import { SCENES } from "../scenes/all";
import { element, part, whenChanged, type Refresh } from "./dom";
import { hideNotice } from "./notice";

export function scenePicker(player: Player): Refresh {
    const starter = (label: string, settings: Settings): HTMLButtonElement => {
        const onclick = (): void => {
            hideNotice();
            player.load(settings);
            player.play();
            // The scene's own keys should work at once.
            part("stage").focus();
        };
        return element("button", { type: "button", onclick }, label);
    };
    const tabs = SCENES.map((scene) => starter(scene.title, defaultsOf(scene)));
    part("scenes").append(...tabs);

    return whenChanged(
        () => player.settings.scene,
        () => {
            const { scene } = player.settings;
            const experiments = scene.experiments.map(({ label, change }) =>
                starter(label, changed(defaultsOf(scene), change)),
            );
            tabs.forEach((tab, i) => tab.setAttribute("aria-current", String(SCENES[i] === scene)));
            part("experiments").replaceChildren(...experiments, starter("The defaults", defaultsOf(scene)));
            part("lesson").textContent = scene.lesson;
            part("hint").textContent = scene.hint;
            document.title = `${scene.title} · stepbench playground`;
        },
    );
}
