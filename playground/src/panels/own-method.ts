// The editor of the student's method.
import { builtInMethods, findMethod, readMethod, starterText } from "../engine/methods";
import type { Player } from "../run/player";
import { withOwnRacing } from "../run/settings";
import { byId, element, part, setText, type Refresh } from "./dom";
import { editor } from "./editor";

const STEP_HELP = "Lines run in order. f(t, x, v) is the acceleration, and h is the step.";
const TABLEAU_HELP = "Row a3 weights the slopes that lead to stage 3, and b weights those of the whole step.";

export function ownMethod(player: Player, redraw: () => void): Refresh {
    const box = byId("method-text", HTMLTextAreaElement);
    const accept = (text: string): void =>
        player.adjust({ own: { text, method: readMethod(text) }, methods: withOwnRacing(player.settings.methods) });
    const startFrom = (name: string): void => {
        const method = findMethod(name);
        if (!method) return;
        // Back then brings back the text that this replaces.
        player.visits++;
        accept(starterText(method));
    };

    const starter = byId("method-starter", HTMLSelectElement);
    for (const [label, isTableau] of [
        ["Lines of a step", false],
        ["Butcher tableaux", true],
    ] as const) {
        const methods = builtInMethods().filter((method) => starterText(method).includes("[tableau]") === isTableau);
        starter.append(element("optgroup", { label }, ...methods.map(({ name }) => element("option", {}, name))));
    }
    starter.onchange = () => startFrom(starter.value);
    box.addEventListener("input", () => (starter.value = ""));
    part("write-method").onclick = () => {
        if (!player.settings.own) startFrom("euler");
        part("own-method").hidden = false;
        part("own-method").scrollIntoView({ block: "nearest" });
        box.focus({ preventScroll: true });
    };

    const edited = { text: () => player.settings.own?.text, source: () => player.settings.own, accept };
    const refreshEditor = editor(box, edited, redraw);
    return () => {
        refreshEditor();
        part("own-method").hidden = !player.settings.own;
        setText(part("method-help"), /\[tableau\]/i.test(box.value) ? TABLEAU_HELP : STEP_HELP);
        setText(part("write-method"), player.settings.own ? "Edit yours" : "Write your own");
    };
}
