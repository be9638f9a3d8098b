// The keys that work anywhere on the page.
import { part } from "./dom";

/** Whether the focused control has its own use for a key. */
function controlTakes({ target, key }: KeyboardEvent): boolean {
    if (!(target instanceof Element)) return false;
    if (target.matches("select, textarea")) return true;
    if (target.matches("input[type=range], pre, article")) return key.startsWith("Arrow");
    if (target.matches("a")) return key === "Enter";
    return target.matches("button, summary, input") && (key === " " || key === "Enter");
}

/** `onKey` returns true if the key meant something. */
export function listenToKeys(onKey: (key: string, shifted: boolean) => boolean): void {
    let byPointer = false;
    document.addEventListener("pointerdown", () => (byPointer = true));
    document.addEventListener("keydown", (event) => {
        const { key, target } = event;
        byPointer = false;
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        // A key that is held may go on stepping or aiming, but must not start things again and again.
        const isEcho = event.repeat && /^(Enter| |r)$/i.test(key) && !(target instanceof HTMLTextAreaElement);
        if (isEcho || (!controlTakes(event) && onKey(key, event.shiftKey))) event.preventDefault();
    });

    // A control that was clicked would go on taking Space and Enter. One that Tab reached keeps them.
    const handOver = (selector: string) => (): void => {
        if (byPointer && document.activeElement?.matches(selector)) part("stage").focus({ preventScroll: true });
    };
    document.addEventListener("click", handOver("button, summary, input[type=checkbox]"));
    document.addEventListener("change", handOver("select"));
}
