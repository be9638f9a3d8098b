import { part } from "./dom";

export function hideNotice(): void {
    part("notice").hidden = true;
}

export function showNotice(text: string): void {
    part("notice").hidden = false;
    part("notice-text").textContent = text;
    part("dismiss").onclick = hideNotice;
}
