#include "cli/report/page.h"

#include <string.h>

#include "cli/base/embedded.h"
#include "cli/output/gnuplot.h"

/* Escaped. A browser would break a line after the hyphen of 9.2e-05, so such a number is kept whole. */
static void put_text(FILE *page, const char *text)
{
    const char *rest = markup_escaped(text);
    while (*rest) {
        const size_t mantissa = strspn(rest, "0123456789.");
        const bool has_hyphen = mantissa > 0 && strncmp(rest + mantissa, "e-", 2) == 0;
        const size_t exponent = has_hyphen ? strspn(rest + mantissa + 2, "0123456789") : 0;
        const size_t length = exponent > 0 ? mantissa + 2 + exponent : 1;
        fprintf(page, exponent > 0 ? "<span class=\"whole\">%.*s</span>" : "%.*s", (int)length, rest);
        rest += length;
    }
}

void begin_page(FILE *page, const char *title, const char *lead)
{
    fprintf(page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n<h1>%s</h1>\n<p class=\"lead\">",
            markup_escaped(title), embedded_styles->text, markup_escaped(title));
    put_text(page, lead);
    fputs("</p>\n", page);
}

void end_page(FILE *page)
{
    fputs("</main>\n</body>\n</html>\n", page);
}

void begin_section(FILE *page, const char *heading)
{
    fprintf(page, "<section>\n<h2>%s</h2>\n", markup_escaped(heading));
}

void end_section(FILE *page)
{
    fputs("</section>\n", page);
}

void put_prose(FILE *page, const char *text)
{
    fputs("<p>", page);
    put_text(page, text);
    fputs("</p>\n", page);
}

void put_link(FILE *page, const char *name)
{
    fprintf(page, "<p><a href=\"%s\">%s</a></p>\n", markup_escaped(name), markup_escaped(name));
}

void put_heading(FILE *page, const char *text)
{
    fprintf(page, "<h3>%s</h3>\n", markup_escaped(text));
}

void put_description(FILE *page, description all)
{
    fputs("<dl>\n", page);
    for (const paragraph *each = all.items; each < all.items + all.count; each++) {
        fprintf(page, "<dt>%s</dt><dd>%s", markup_escaped(each->label), each->is_code ? "<pre>" : "");
        const words lines = split(each->text, '\n');
        for (size_t i = 0; i < lines.count; i++) {
            fputs(i ? "\n" : "", page);
            put_text(page, lines.items[i]);
        }
        fprintf(page, "%s</dd>\n", each->is_code ? "</pre>" : "");
    }
    fputs("</dl>\n", page);
}

static void put_base64(FILE *page, buffer data)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < data.size; i += 3) {
        uint32_t group = 0;
        for (size_t k = i; k < i + 3; k++)
            group = group << 8 | (k < data.size ? (unsigned char)data.data[k] : 0U);
        for (size_t k = 0; k < 4; k++)
            fputc(i + k <= data.size ? digits[group >> (18 - 6 * k) & 63] : '=', page);
    }
}

/* As an image, an SVG can run nothing, and its ids cannot clash with another's. */
void put_figure(FILE *page, figure *plot, const char *caption, const char *data)
{
    const char *title = markup_escaped(plot->title);
    fprintf(page, "<figure>\n<p class=\"title\" aria-hidden=\"true\">%s</p>\n", title);
    fputs("<picture><source media=\"screen and (max-width: 32rem)\" srcset=\"data:image/svg+xml;base64,", page);
    put_base64(page, render(plot, MEDIUM_PHONE));
    fprintf(page, "\"><img alt=\"%s\" src=\"data:image/svg+xml;base64,", title);
    put_base64(page, render(plot, MEDIUM_PAGE));
    fputs("\"></picture>\n<figcaption>", page);
    put_text(page, caption);
    fprintf(page, " <a href=\"%s\">%s</a></figcaption>\n</figure>\n", data, data);
}

void put_grid(FILE *page, words cells, size_t columns)
{
    fputs("<div class=\"scrolls\"><table>\n", page);
    for (size_t first = 0; first < cells.count; first += columns) {
        const char *tag = first == 0 ? "th" : "td";
        fputs("<tr>", page);
        for (size_t i = first; i < first + columns; i++)
            fprintf(page, "<%s>%s</%s>", tag, markup_escaped(cells.items[i]), tag);
        fputs("</tr>\n", page);
    }
    fputs("</table></div>\n", page);
}
