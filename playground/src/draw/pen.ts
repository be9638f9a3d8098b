// The few strokes that every picture is made of, in CSS pixels.
import type { Point } from "../engine/race";

export const INK = "#1d2733";
export const MUTED = "#5b6878";
export const GHOST = "#6b7480";
export const GRID = "#1d273314";
export const ALARM = "#b3261e";

/** In CSS pixels. */
const SMALLEST_TYPE = 11.5;

export interface Rect extends Point {
    width: number;
    height: number;
}

interface Outline {
    stroke?: string;
    width?: number;
    dash?: number[];
}

interface Paint extends Outline {
    fill?: string | CanvasGradient;
}

interface Type {
    colour?: string;
    size?: number;
    bold?: boolean;
    align?: CanvasTextAlign;
    maxWidth?: number;
}

export class Pen {
    readonly context: CanvasRenderingContext2D;
    readonly area: Rect;
    /** Pictures grow with their canvas, to be read from the back of a room. */
    readonly zoom: number;

    /** Clears the canvas, and fits its pixels to the screen's. */
    constructor(canvas: HTMLCanvasElement) {
        const context = canvas.getContext("2d");
        if (!context) throw new Error("this browser cannot draw on a canvas");
        this.context = context;
        this.area = { x: 0, y: 0, width: canvas.clientWidth, height: canvas.clientHeight };
        this.zoom = parseFloat(getComputedStyle(canvas).fontSize) / 16;
        const width = Math.round(this.area.width * devicePixelRatio);
        const height = Math.round(this.area.height * devicePixelRatio);
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        context.clearRect(0, 0, this.area.width, this.area.height);
        context.lineJoin = context.lineCap = "round";
    }

    /** As on a phone. */
    get narrow(): boolean {
        return this.area.width < 600;
    }

    shape(path: Path2D, { fill, stroke, width = 1, dash = [] }: Paint): void {
        const { context } = this;
        if (fill) {
            context.fillStyle = fill;
            context.fill(path);
        }
        if (stroke) {
            context.strokeStyle = stroke;
            context.lineWidth = width;
            context.setLineDash(dash);
            context.stroke(path);
        }
    }

    line(points: readonly Point[], outline: Outline): void {
        const path = new Path2D();
        for (const { x, y } of points) path.lineTo(x, y);
        this.shape(path, outline);
    }

    circle({ x, y }: Point, radius: number, paint: Paint): void {
        const path = new Path2D();
        path.arc(x, y, radius, 0, 2 * Math.PI);
        this.shape(path, paint);
    }

    box({ x, y, width, height }: Rect, paint: Paint, radius = 0): void {
        const path = new Path2D();
        path.roundRect(x, y, width, height, radius);
        this.shape(path, paint);
    }

    /** Fills the canvas, from one colour at the top to another at the bottom. */
    backdrop(top: string, bottom: string): void {
        const fill = this.context.createLinearGradient(0, 0, 0, this.area.height);
        fill.addColorStop(0, top);
        fill.addColorStop(1, bottom);
        this.box(this.area, { fill });
    }

    /** Centred on `at.y`. What does not fit in `maxWidth` is cut off. Returns the width. */
    text(text: string, at: Point, type: Type = {}): number {
        const { colour = MUTED, align = "center", maxWidth = Infinity } = type;
        let shown = text;
        for (let kept = text.length - 1; kept > 0 && this.widthOf(shown, type) > maxWidth; kept--)
            shown = `${text.slice(0, kept)}…`;
        const width = this.widthOf(shown, type);
        Object.assign(this.context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
        this.context.fillText(shown, at.x, at.y);
        return width;
    }

    widthOf(text: string, { size = 12, bold }: Type = {}): number {
        const pixels = Math.max(size * this.zoom, SMALLEST_TYPE);
        this.context.font = `${bold ? 600 : 400} ${pixels}px Inter, system-ui, sans-serif`;
        return this.context.measureText(text).width;
    }

    segment(from: Point, to: Point, outline: Outline): void {
        this.line([from, to], outline);
    }

    /** Draws about the origin `at`, scaled and turned. */
    placed(at: Point, scale: number, draw: () => void, turn = 0): void {
        this.context.save();
        this.context.translate(at.x, at.y);
        this.context.rotate(turn);
        this.context.scale(scale, scale);
        draw();
        this.context.restore();
    }

    clipped({ x, y, width, height }: Rect, draw: () => void): void {
        const path = new Path2D();
        path.rect(x, y, width, height);
        this.context.save();
        this.context.clip(path);
        draw();
        this.context.restore();
    }
}
