// A slider that a finger can scroll past.
import { element, type Refresh } from "./dom";

/** How far a finger moves before its direction counts, in CSS pixels. */
const SLOP = 8;

export interface Slider {
    row: HTMLElement;
    refresh: Refresh;
}

export function slider(
    { id, label, min, max, step }: { id: string; label: string; min: number; max: number; step: number },
    current: () => { position: number; text: string },
    move: (position: number) => void,
): Slider {
    const input = element("input", { id, type: "range", min: String(min), max: String(max), step: String(step) });
    const shown = element("span");
    const refresh = (): void => {
        const { position, text } = current();
        input.valueAsNumber = position;
        input.setAttribute("aria-valuetext", text);
        shown.textContent = text;
    };

    // A browser moves the thumb as soon as a finger is down. That is held back until it is a tap, or goes sideways.
    let touch: { x: number; y: number; intent?: "slide" | "scroll"; held?: number } | undefined;
    const apply = (position: number | undefined): void => {
        if (position !== undefined) move(position);
        // A finger leaves the focus in an editor, for whose keyboard the picture gives up its place.
        input.focus({ preventScroll: true });
        refresh();
    };
    input.oninput = () => {
        if (touch && touch.intent !== "slide") {
            touch.held = input.valueAsNumber;
            refresh();
        } else {
            apply(input.valueAsNumber);
        }
    };
    input.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
        touch = pointerType === "touch" ? { x: clientX, y: clientY } : undefined;
    });
    input.addEventListener("pointermove", ({ clientX, clientY }) => {
        if (!touch || touch.intent) return;
        const [across, down] = [Math.abs(clientX - touch.x), Math.abs(clientY - touch.y)];
        if (Math.max(across, down) > SLOP) touch.intent = across > down ? "slide" : "scroll";
    });
    input.addEventListener("pointercancel", () => touch && (touch.intent = "scroll"));
    for (const end of ["touchend", "touchcancel"]) {
        input.addEventListener(end, () => {
            if (touch && !touch.intent) apply(touch.held);
            touch = undefined;
        });
    }
    return {
        row: element("div", { className: "dial" }, element("label", { htmlFor: id }, label), shown, input),
        refresh,
    };
}
