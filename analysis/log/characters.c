/* Replaces the characters that spreadsheets and terminals add to a text, or that are not safe to show. */
#include <wchar.h>

#include "analysis/log/log_text.h"

iconv_t sb_log_open_iconv(const char *to, const char *from)
{
    iconv_t opened = iconv_open(to, from);
    return (intptr_t)opened == -1 ? NULL : opened;
}

bool sb_log_open_converters(converters *opened)
{
    *opened = (converters){sb_log_open_iconv("WCHAR_T", "UTF-8"), sb_log_open_iconv("UTF-8", "WCHAR_T")};
    return opened->to_wide && opened->to_utf8;
}

void sb_log_close_converters(converters *opened)
{
    if (opened->to_wide)
        iconv_close(opened->to_wide);
    if (opened->to_utf8)
        iconv_close(opened->to_utf8);
}

/* Copies a text to `*out` as UTF-8, with `replace` applied to each character; a replacement of 0 drops it. Advances
 * `*out`, and returns whether all of the text fitted into `room` bytes. */
static bool replace_characters(const converters *convert, span text, wchar_t (*replace)(wchar_t), char **out,
                               size_t room)
{
    char *from = (char *)text.begin;
    for (size_t left = span_length(text); left > 0;) {
        wchar_t wide[256];
        char *bytes = (char *)wide;
        size_t size = sizeof wide;
        iconv(convert->to_wide, &from, &left, &bytes, &size);
        size_t count = (sizeof wide - size) / sizeof *wide;
        if (count == 0) { /* A byte that is not UTF-8 is Latin-1, whose codes are those of Unicode. */
            wide[count++] = (unsigned char)*from++;
            left--;
        }
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            wide[kept] = replace(wide[i]);
            kept += wide[kept] != 0;
        }
        bytes = (char *)wide;
        size = kept * sizeof *wide;
        if (iconv(convert->to_utf8, &bytes, &size, out, &room) == (size_t)-1)
            return false;
    }
    return true;
}

static wchar_t plain_form(wchar_t c)
{
    if (c == 0xfeff || (c >= 0x200b && c <= 0x200f)) /* the byte-order mark, and others that have no width */
        return 0;
    if (c == 0xa0 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x3000) /* no-break, thin and wide spaces */
        return ' ';
    if (c == L'−' || c == L'⁻' || (c >= 0x2010 && c <= 0x2013)) /* minus signs, hyphens and short dashes */
        return '-';
    if (c >= L'！' && c <= L'～') /* the full-width forms of ASCII */
        return c - L'！' + '!';
    switch (c) {
    case 0xb5: /* the micro sign, and the Greek letter that looks the same */
    case 0x3bc: return 'u';
    case L'·': return '*';
    case L'¹': return '1';
    case L'²': return '2';
    case L'“':
    case L'”': return '"';
    }
    return c;
}

/* Returns the length of the colour code at `at`, such as ESC[1;32m, or 0 if there is none. */
static int colour_code_length(const char *at, const char *end)
{
    if (end - at < 3 || at[0] != '\x1b' || at[1] != '[')
        return 0;
    const char *last = at + 2;
    while (last < end && (is_digit(*last) || *last == ';'))
        last++;
    return last < end && *last == 'm' ? (int)(last + 1 - at) : 0;
}

span sb_log_normalise(const converters *convert, span line, char *out)
{
    const char *begin = out;
    for (const char *at = line.begin; at < line.end;) {
        span wide = {at, at}; /* ASCII needs no conversion, and is most of any table. */
        while (wide.end < line.end && (*wide.end & 0x80))
            wide.end++;
        const int colour = colour_code_length(at, line.end);
        if (!span_is_empty(wide)) {
            replace_characters(convert, wide, plain_form, &out, 2 * span_length(wide));
            at = wide.end;
        } else if (colour) {
            at += colour;
        } else {
            *out++ = *at++;
        }
    }
    return (span){begin, out};
}

/* Control characters could command the terminal, and those that set the direction of writing could reorder a line. */
static wchar_t printable_form(wchar_t c)
{
    const bool unsafe = c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
                        (c >= 0x2066 && c <= 0x2069) || c > 0x10ffff;
    return c == '\t' ? ' ' : unsafe ? '?' : c;
}

excerpt sb_log_excerpt(span text)
{
    enum { MOST_BYTES = 63 };
    excerpt quoted = {"\""};
    char *out = quoted.text + 1;
    converters convert;
    const bool whole =
        sb_log_open_converters(&convert) && replace_characters(&convert, text, printable_form, &out, MOST_BYTES);
    sb_log_close_converters(&convert);
    strcpy(out, whole ? "\"" : "...\"");
    return quoted;
}
