// A box for a student's text, which shows a mistake at its line.
import { linesOf, Mistake } from "../engine/mistake";
import { element, setText, type Refresh } from "./dom";

/** A text with more lines than this is refused for its length anyway, or is nearly all blank. */
const MOST_NUMBERED_LINES = 2000;

interface Edited {
    /** The last good text, which is the one that runs. */
    text(): string | undefined;
    /** Changes when the user asks for another text, which then replaces even an unfinished edit of the same one. */
    source(): unknown;
    /** Throws a Mistake. */
    accept(text: string): void;
}

export function editor(box: HTMLTextAreaElement, edited: Edited, redraw: () => void): Refresh {
    const gutter = element("div", { className: "gutter", ariaHidden: "true" });
    const message = element("p", { id: `${box.id}-mistake`, className: "mistake", role: "status" });
    const frame = element("div", { className: "editor" });
    box.replaceWith(frame, message);
    frame.append(gutter, box);
    box.setAttribute("aria-describedby", message.id);
    box.onscroll = () => (gutter.scrollTop = box.scrollTop);

    const show = (mistake?: Mistake): void => {
        const length = Math.min(linesOf(box.value).length, MOST_NUMBERED_LINES);
        const number = (line: number) =>
            element("div", { className: line === mistake?.line ? "wrong" : "" }, String(line));
        gutter.replaceChildren(...Array.from({ length }, (_, i) => number(i + 1)));
        frame.style.setProperty("--lines", String(length));
        gutter.scrollTop = box.scrollTop;
        box.setAttribute("aria-invalid", String(mistake !== undefined));
        const described = mistake?.described.replace(/^[a-z]/, (letter) => letter.toUpperCase());
        setText(message, described ? `${described}. The last good version is still running.` : "");
    };

    // The text is read once a frame, however fast it is typed.
    let isTyped = false;
    let source: unknown;
    box.oninput = () => {
        isTyped = true;
        redraw();
    };
    return () => {
        if (isTyped) {
            isTyped = false;
            try {
                edited.accept(box.value);
                source = edited.source();
                show();
            } catch (error) {
                if (!(error instanceof Mistake)) throw error;
                show(error);
            }
        }
        const text = edited.text();
        if (text === undefined || edited.source() === source) return;
        source = edited.source();
        box.value = text;
        show();
    };
}
