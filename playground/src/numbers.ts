// Numbers as people read them.

export function clamp(value: number, low: number, high: number): number {
    return Math.min(Math.max(value, low), high);
}

export function roundTo(value: number, decimals: number): number {
    return Number(value.toFixed(decimals)) + 0;
}

export function powerOfTen(exponent: number): string {
    return `10${String(exponent).replace(/./g, (sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)])}`;
}

/** To so many significant digits, with a true minus sign. `padded` keeps trailing zeros, for a steady width. */
export function readable(value: number, digits = 3, padded = false): string {
    if (Number.isNaN(value)) return "NaN";
    if (value < 0) return `−${readable(-value, digits, padded)}`;
    if (value === Infinity) return "∞";
    if (value === 0) return "0";
    if (value >= 1e-3 && value < 1e6) {
        const text = value.toPrecision(digits);
        return padded && !text.includes("e") ? text : String(Number(text));
    }
    const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
    return `${padded ? mantissa : Number(mantissa)}×${powerOfTen(Number(exponent))}`;
}

/** Reads back to the same bits, here and on the command line: 0.05, or 1/60. */
export function dtText(dt: number): string {
    const rate = Math.round(1 / dt);
    return String(dt).length > 6 && 1 / rate === dt ? `1/${rate}` : String(dt);
}

/** A round spacing that divides `span` into at most `parts`. */
export function roundSpacing(span: number, parts: number): number {
    const least = span / Math.max(parts, 1);
    const decade = 10 ** Math.floor(Math.log10(least));
    return decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
}

export function multiplesWithin(low: number, high: number, spacing: number): number[] {
    const first = Math.ceil(low / spacing - 1e-9);
    const count = Math.floor(high / spacing + 1e-9) - first + 1;
    return Array.from({ length: count }, (_, i) => (first + i) * spacing);
}
