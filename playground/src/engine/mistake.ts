// Mistakes in a student's text.
import { native, textAt, wordsAt } from "./module";

/** A link must hold two such texts. */
const MOST_CHARACTERS = 20_000;

export function quoted(text: string): string {
    return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

export class Mistake extends Error {
    constructor(
        reason: string,
        /** From 1; 0 if it is at no one line. */
        public line = 0,
        word = "",
        /** The name whose value is at fault. */
        readonly setting?: string,
    ) {
        super(word ? `${quoted(word)}: ${reason}` : reason);
    }

    get described(): string {
        return this.line > 0 ? `line ${this.line}: ${this.message}` : this.message;
    }
}

/** Throws what a function of the engine found in `text`, if it returned a reason or was stopped. */
export function check(reason: number | undefined, text = "", settings: readonly string[] = []): void {
    if (reason === undefined) throw new Mistake("this needs more work than the page allows");
    if (!reason) return;
    const [line, offset, length, assignment] = wordsAt(native.last_mistake(), 4);
    if (assignment > 0) throw new Mistake(textAt(reason), 0, "", settings[assignment - 1]);
    const word = new TextDecoder().decode(new TextEncoder().encode(text).subarray(offset, offset + length));
    throw new Mistake(textAt(reason), line, word);
}

export function linesOf(text: string): string[] {
    return text.split(/\r\n|\r|\n/);
}

/** Without the byte-order mark that a paste from a Windows file may bring. */
export function checkedText(text: string): string {
    if (text.length > MOST_CHARACTERS) throw new Mistake(`the page takes at most ${MOST_CHARACTERS} characters`);
    const line = linesOf(text).findIndex((each) => each.includes("\0"));
    if (line >= 0) throw new Mistake("this holds a zero byte, which is not text", line + 1);
    return text.replace(/^\uFEFF/, "");
}
