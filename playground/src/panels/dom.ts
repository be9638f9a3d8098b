// Builds the page from elements and text nodes only, so that no text can become markup.
import { liveryOf } from "../draw/livery";
import type { Method } from "../engine/methods";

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

export function markerIcon(method: Method): SVGElement {
    const make = (tag: string, attributes: Record<string, string>): SVGElement => {
        const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
        for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
        return made;
    };
    const { colour, marker } = liveryOf(method);
    const icon = make("svg", { class: "marker", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": "true" });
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
