#include "cli/base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "cli/base/memory.h"
#include "integrators/internal/arrays.h"

static const char *trimmed_copy(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return copy_text(start, (size_t)(end - start));
}

words split(const char *text, char separator)
{
    words parts = {0};
    for (const char *start = text; start;) {
        const char *next = strchr(start, separator);
        APPEND(parts.items, parts.count, trimmed_copy(start, next ? next : start + strlen(start)));
        start = next ? next + 1 : NULL;
    }
    return parts;
}

words split_list(const char *text)
{
    words parts = {0};
    for (const char *start = text; start;) {
        const char *end = start;
        for (long depth = 0; *end && (depth > 0 || *end != ','); end++)
            depth += (*end == '(') - (*end == ')');
        APPEND(parts.items, parts.count, trimmed_copy(start, end));
        start = *end ? end + 1 : NULL;
    }
    return parts;
}

const char *lowered(const char *text)
{
    char *copy = copy_text(text, strlen(text));
    for (char *c = copy; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return copy;
}

const char *join(words list, const char *separator)
{
    buffer joined;
    FILE *out = open_buffer(&joined);
    for (size_t i = 0; i < list.count; i++)
        fprintf(out, "%s%s", i ? separator : "", list.items[i]);
    close_buffer(out);
    return joined.data;
}

enum { LONGEST_WORD = 40 };

/* Insertions, deletions, changes and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, LONGEST_WORD);
    const size_t columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            const bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *suggestion(const char *word, words choices)
{
    const char *nearest = NULL;
    size_t least = smaller(strlen(word), strlen(word) / 3 + 2);
    for (size_t i = 0; i < choices.count; i++) {
        const bool is_part = strlen(word) >= 4 && strstr(choices.items[i], word);
        const size_t distance = smaller(edit_distance(word, choices.items[i]), is_part ? 2 : SIZE_MAX);
        if (distance < least) {
            least = distance;
            nearest = choices.items[i];
        }
    }
    return nearest ? text_of("; did you mean '%s'?", nearest) : "";
}

size_t character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)*text;
    if (lead < 0xc0)
        return lead < 0x80;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    const bool forbidden = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff || code < 0xa0;
    return code >= least[length] && code <= 0x10ffff && !forbidden ? length : 0;
}

const char *printable(const char *text)
{
    char *copy = copy_text(text, strlen(text));
    for (char *c = copy; *c; c += character_length(c))
        if (character_length(c) == 0 || iscntrl((unsigned char)*c))
            *c = isspace((unsigned char)*c) ? ' ' : '?';
    return copy;
}

size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}

/* The bytes that the first `count` characters of valid UTF-8 take. */
static size_t span_of(const char *text, size_t count)
{
    size_t span = 0;
    for (; count > 0 && text[span]; count--)
        span += character_length(text + span);
    return span;
}

const char *shortened(const char *text, size_t most)
{
    text = printable(text);
    return width_of(text) <= most ? text : text_of("%.*s...", (int)span_of(text, most - 3), text);
}

void print_wrapped(FILE *out, size_t column, const char *text)
{
    for (text = printable(text);;) {
        size_t span = span_of(text, PAGE_WIDTH - column);
        const char *space = text[span] ? memrchr(text, ' ', span + 1) : NULL;
        if (space && space > text)
            span = (size_t)(space - text);
        fprintf(out, "%.*s\n", (int)span, text);
        text += span + strspn(text + span, " ");
        if (!*text)
            return;
        fprintf(out, "%*s", (int)column, "");
    }
}

const char *markup_escaped(const char *text)
{
    buffer escaped;
    FILE *out = open_buffer(&escaped);
    for (const char *c = printable(text); *c; c++) {
        if (*c == '<' || *c == '>' || *c == '&')
            fputs(*c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;", out);
        else if (*c == '"' || *c == '\'')
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
    }
    close_buffer(out);
    return escaped.data;
}

const char *shell_quoted(const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:%";
    if (*text && text[strspn(text, plain)] == '\0')
        return text;
    buffer quoted;
    FILE *out = open_buffer(&quoted);
    fputc('\'', out);
    for (const char *c = text; *c; c++)
        fputs(*c == '\'' ? "'\\''" : (const char[]){*c, '\0'}, out);
    fputc('\'', out);
    close_buffer(out);
    return quoted.data;
}

void print_json_string(FILE *out, const char *text)
{
    fputc('"', out);
    while (*text) {
        const size_t length = character_length(text);
        if (*text == '"' || *text == '\\')
            fprintf(out, "\\%c", *text);
        else if (length == 0 || iscntrl((unsigned char)*text))
            fprintf(out, "\\u%04x", length ? (unsigned)*text : 0xfffdU);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
    fputc('"', out);
}

const char *duration_text(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        ns /= 1000;
    return text_of(ns < 999.5 || ns > 1e9 ? "%.3g %s" : "%.0f %s", ns, units[unit]);
}

const char *factor_text(double factor)
{
    static const char *const names[] = {"", " million", " billion"};
    if (!(factor < 1e12))
        return text_of("%.1e", factor);
    const size_t name = factor < 995e3 ? 0 : factor < 995e6 ? 1 : 2;
    const double value = factor / (name == 0 ? 1 : name == 1 ? 1e6 : 1e9);
    const double unit = pow(10, fmax(-1, floor(log10(value)) - 1));
    return text_of("%g%s", round(value / unit) * unit, names[name]);
}
