// The scenes' tabs, and each scene's experiments.
import type { Player } from "../run/player";
import { changed, defaultsOf, keepingOwn, type Settings } from "../run/settings";
import { allScenes } from "../scenes/all";
import type { Experiment } from "../scenes/scene";
import { STARTERS, systemScene } from "../scenes/system";
import { element, part, whenChanged, type Refresh } from "./dom";

export function scenePicker(player: Player): Refresh {
    const starter = (label: string, settings: () => Settings): HTMLButtonElement => {
        const onclick = (): void => {
            player.visit(keepingOwn(settings(), player.settings));
            // The scene's own keys should work at once.
            part("stage").focus({ preventScroll: true });
        };
        return element("button", { type: "button", onclick }, label);
    };
    const experiment = ({ label, change, system }: Experiment): HTMLButtonElement =>
        starter(label, () => changed(defaultsOf(system ? systemScene(system) : player.settings.scene), change));

    /** Each scene as it was left. */
    const left = new Map<string, Settings>();
    const scenes = allScenes();
    const tabs = scenes.map((scene) => starter(scene.title, () => left.get(scene.id) ?? defaultsOf(scene)));
    part("scenes").append(...tabs);
    part("system-starters").append(...STARTERS.map(experiment));

    const showScene = whenChanged(
        () => player.settings.scene.id,
        () => {
            const { scene } = player.settings;
            const current = scenes.findIndex(({ id }) => id === scene.id);
            tabs.forEach((tab, i) => tab.setAttribute("aria-current", String(i === current)));
            // On a phone the tabs scroll sideways.
            part("scenes").scrollLeft =
                tabs[current].offsetLeft - (part("scenes").clientWidth - tabs[current].offsetWidth) / 2;
            part("experiments").replaceChildren(
                ...[...scene.experiments, { label: "The defaults", change: {} }].map(experiment),
            );
            part("lesson").textContent = scene.lesson;
            part("hint").textContent = scene.hint;
            document.body.dataset.scene = scene.id;
            document.title = `${scene.title} · stepbench playground`;
        },
    );
    return () => {
        left.set(player.settings.scene.id, player.settings);
        showScene();
    };
}
