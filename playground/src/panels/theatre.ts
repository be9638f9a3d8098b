// The scene's canvas and the buttons under it, with the pointer and the keys that reach them.
import { Pen } from "../draw/pen";
import type { Player } from "../run/player";
import type { Gesture, Stage } from "../scenes/scene";
import { byId, part, setText, whenChanged, type Refresh } from "./dom";

/** Whether the focused control has its own use for a key. */
function controlTakes({ target, key }: KeyboardEvent): boolean {
    if (!(target instanceof Element)) return false;
    if (target.matches("select, pre")) return true;
    if (target.matches("input[type=range]")) return key.startsWith("Arrow");
    return target.matches("button, summary, input") && (key === " " || key === "Enter");
}

export function theatre(player: Player, redraw: () => void): Refresh {
    const canvas = byId("stage", HTMLCanvasElement);
    let stage: Stage | undefined;

    const controls = [
        { id: "play", key: " ", perform: () => player.toggle() },
        { id: "step", key: "s", perform: () => player.singleStep() },
        { id: "reset", key: "r", perform: () => player.reset() },
    ];
    for (const { id, perform } of controls) part(id).onclick = perform;
    part("action").onclick = () => stage?.action?.perform();

    document.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey || controlTakes(event)) return;
        const control = controls.find(({ key }) => key === event.key.toLowerCase());
        control?.perform();
        if (!control && !stage?.onKey?.(event.key)) return;
        event.preventDefault();
        redraw();
    });

    for (const phase of ["down", "move", "up", "cancel"] satisfies Gesture["phase"][]) {
        canvas.addEventListener(`pointer${phase}`, (event) => {
            if (!event.isPrimary || event.button > 0 || !stage?.onPointer) return;
            if (phase === "move" && event.buttons === 0) return;
            if (phase === "down") canvas.setPointerCapture(event.pointerId);
            stage.onPointer({ phase, at: { x: event.offsetX, y: event.offsetY }, seconds: event.timeStamp / 1000 });
            redraw();
        });
    }

    // A new stage also lets go of whatever was held in a lane that may be gone.
    const setStage = whenChanged(
        () => `${player.settings.scene.id} ${player.settings.methods.length}`,
        () => {
            const { scene } = player.settings;
            stage = scene.createStage(player);
            canvas.setAttribute("aria-label", scene.title);
            canvas.classList.toggle("touchable", stage.onPointer !== undefined);
            canvas.dataset.scene = scene.id;
            part("action").hidden = !stage.action;
        },
    );

    return () => {
        const { run, playing } = player;
        setStage();
        setText(part("play"), playing ? "Pause" : run.finished ? "Replay" : "Play");
        setText(part("action"), stage?.action?.label() ?? "");
        setText(part("clock"), `t = ${run.t.toFixed(2)} s · step ${run.step} of ${run.lastStep}`);
        stage?.draw(new Pen(canvas));
    };
}
