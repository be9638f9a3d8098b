// The scene's canvas and the buttons above it, with the pointer and the keys that reach them.
import { Pen } from "../draw/pen";
import { gap } from "../draw/view";
import type { Point } from "../engine/race";
import { readable } from "../numbers";
import type { Player } from "../run/player";
import type { Caption, Gesture, Stage } from "../scenes/scene";
import { byId, element, markerIcon, part, setText, whenChanged, type Refresh } from "./dom";
import { listenToKeys } from "./keys";

/** A click or a tap may wander this far, in CSS pixels. */
const SLOP = 5;

function listenToPointer(canvas: HTMLCanvasElement, stage: () => Stage | undefined, redraw: () => void): void {
    let start: Point | undefined;
    let hasMoved = false;
    for (const phase of ["down", "move", "up", "cancel"] satisfies Gesture["phase"][]) {
        canvas.addEventListener(`pointer${phase}`, (event) => {
            if (!event.isPrimary || event.button > 0) return;
            const at = { x: event.offsetX, y: event.offsetY };
            if (phase === "down") {
                canvas.setPointerCapture(event.pointerId);
                [start, hasMoved] = [at, false];
            }
            if (!start) return;
            hasMoved ||= gap(start, at) > SLOP;
            if (phase === "up" || phase === "cancel") start = undefined;
            const byFinger = event.pointerType === "touch";
            stage()?.onPointer?.({ phase, at, seconds: event.timeStamp / 1000, hasMoved, byFinger });
            redraw();
        });
    }
    canvas.addEventListener("touchstart", (event) => stage()?.holds?.() && event.preventDefault(), { passive: false });
}

function captionElement({ text, about }: Caption): HTMLElement {
    const name = about ? [markerIcon(about.livery), element("span", { className: "unseen" }, `${about.name} `)] : [];
    return element("span", {}, ...name, `${text} `);
}

function clockText({ run, behind }: Player): string {
    const { system, units } = run.settings.scene;
    const t = system ? readable(run.t, 4, true) : run.t.toFixed(2);
    return `t = ${t}${units.time} · ${behind ? "computing" : "step"} ${run.step} of ${run.lastStep}`;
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
    listenToPointer(canvas, () => stage, redraw);
    listenToKeys((key, shifted) => {
        const control = controls.find((each) => each.key === key.toLowerCase());
        control?.perform();
        redraw();
        return control !== undefined || (stage?.onKey?.(key, shifted) ?? false);
    });

    // A new stage also lets go of whatever was held in a lane that may be gone.
    const setStage = whenChanged(
        () => `${player.settings.scene.id} ${player.settings.methods.length}`,
        () => {
            const { scene } = player.settings;
            stage = scene.createStage(player);
            canvas.setAttribute("aria-label", scene.title);
            canvas.classList.toggle("touchable", stage.onPointer !== undefined);
            part("action").hidden = !stage.action;
        },
    );
    const captions = (): Caption[] => stage?.captions?.() ?? [];
    const showCaptions = whenChanged(
        () => String(captions().map(({ text, about }) => [text, about?.livery.colour])),
        () => part("captions").replaceChildren(...captions().map(captionElement)),
    );

    return () => {
        const { run, playing } = player;
        setStage();
        showCaptions();
        setText(part("remark"), player.remark?.text ?? "");
        setText(part("play"), playing ? "Pause" : run.finished ? "Replay" : "Play");
        setText(part("action"), stage?.action?.label() ?? "");
        setText(part("clock"), clockText(player));
        stage?.draw(new Pen(canvas));
    };
}
