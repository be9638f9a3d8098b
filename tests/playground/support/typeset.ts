/** The page's numbers and arithmetic, as JavaScript reads them. */
export function plain(typeset: string): string {
    const exponent = (raised: string): string => raised.replace(/./g, (c) => "-0123456789"["⁻⁰¹²³⁴⁵⁶⁷⁸⁹".indexOf(c)]);
    return typeset
        .replace(/×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)/g, (_, raised: string) => `e${exponent(raised)}`)
        .replace(/[²³]/g, (raised) => `**${exponent(raised)}`)
        .replace(/\^/g, "**")
        .replace(/[×·]/g, "*")
        .replace(/−/g, "-");
}
