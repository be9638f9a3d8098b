// Builds the page from elements and text nodes only, so that no text can become markup.
import type { Livery } from "../draw/livery";

/** A part of the page that follows the player. It is called on every frame in which something changed. */
export type Refresh = () => void;

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
    return found;
}

export function part(id: string): HTMLElement {
    return byId(id, HTMLElement);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]> = {},
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/** Leaves equal text alone, which keeps a selection, and keeps a screen reader from repeating it. */
export function setText(node: Node, text: string): void {
    if (node.textContent !== text) node.textContent = text;
}

/** Text in which no line can break inside a number such as (−1.5×10⁻⁷). */
export function withWholeNumbers(text: string): (Node | string)[] {
    return text
        .split(/(\(?−?\d[\d.]*(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)/)
        .map((piece, i) => (i % 2 ? element("span", { className: "whole" }, piece) : piece));
}

export function markerIcon({ colour, marker }: Livery): SVGElement {
    const make = (tag: string, attributes: Record<string, string>): SVGElement => {
        const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
        for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
        return made;
    };
    const icon = make("svg", { class: "marker", viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": "true" });
    icon.append(make("path", { d: marker, fill: colour }));
    return icon;
}

/** Runs `rebuild` at the first refresh, and then whenever `watched` gives something else. */
export function whenChanged(watched: () => unknown, rebuild: () => void): Refresh {
    let seen: unknown = Symbol();
    return () => {
        if (watched() === seen) return;
        seen = watched();
        rebuild();
    };
}
