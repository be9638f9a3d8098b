#include "cli/output/table.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "cli/base/memory.h"
#include "cli/base/numbers.h"
#include "cli/base/progress.h"
#include "cli/base/text.h"
#include "cli/output/layout.h"

table open_table(FILE *out, table_format format, const column *columns, size_t count)
{
    clear_progress();
    if (format == FORMAT_JSON)
        fputs("{\n", out);
    return (table){.out = out, .format = format, .columns = columns, .column_count = count};
}

void put_fact(table *rows, const char *name, const char *text)
{
    if (rows->format != FORMAT_JSON)
        return;
    fprintf(rows->out, "  \"%s\": ", name);
    print_json_string(rows->out, text);
    fputs(",\n", rows->out);
}

static const char *json_number(double value, char text[NUMBER_SIZE])
{
    return isfinite(value) ? exact_text(value, text) : "null";
}

void put_number_fact(table *rows, const char *name, double value)
{
    if (rows->format == FORMAT_JSON)
        fprintf(rows->out, "  \"%s\": %s,\n", name, json_number(value, (char[NUMBER_SIZE]){0}));
}

/* An underscore between two letters or digits, as in t_end, is never emphasis. */
static bool is_markup(const char *text, const char *c)
{
    if (*c == '_')
        return c == text || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
    return strchr("\\`*|[]~$", *c) != NULL;
}

/* The character that would make a heading, a quotation or a list of a paragraph, or NULL. */
static const char *block_marker(const char *text)
{
    const char *start = text + strspn(text, " ");
    const char *c = start + strspn(start, "0123456789");
    if (c > start)
        return (*c == '.' || *c == ')') && c[1] == ' ' ? c : NULL;
    return *c && strchr("#>+-", *c) ? c : NULL;
}

static void print_markdown(FILE *out, const char *text, bool is_paragraph)
{
    const char *marker = is_paragraph ? block_marker(text) : NULL;
    for (const char *c = text; *c; c++) {
        if (*c == '<' || *c == '&')
            fputs(*c == '<' ? "&lt;" : "&amp;", out);
        else if (c == marker || is_markup(text, c))
            fprintf(out, "\\%c", *c);
        else
            fputc((unsigned char)*c < ' ' ? ' ' : *c, out);
    }
}

void put_paragraph(const table *rows, const char *format, ...)
{
    char text[4000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!is_for_people(rows->format))
        return;
    fputs(rows->begun ? "\n" : "", rows->out);
    if (rows->format == FORMAT_TEXT) {
        print_wrapped(rows->out, 0, text);
    } else {
        print_markdown(rows->out, printable(text), true);
        fputc('\n', rows->out);
    }
    fputs(rows->begun ? "" : "\n", rows->out);
}

static bool streams_text(const table *rows)
{
    return rows->format == FORMAT_TEXT && rows->columns->width > 0;
}

static void begin_rows(table *rows)
{
    FILE *out = rows->out;
    const bool markdown = rows->format == FORMAT_MARKDOWN;
    rows->begun = true;
    if (rows->format == FORMAT_JSON)
        fputs("  \"rows\": [", out);
    for (int line = 0; line < (markdown ? 2 : rows->format == FORMAT_CSV); line++) {
        size_t shown = 0;
        for (const column *c = rows->columns; c < rows->columns + rows->column_count; c++) {
            if (!column_shows(c, rows->format))
                continue;
            if (!markdown)
                fprintf(out, "%s%s", shown++ ? "," : "", c->name);
            else if (line == 0)
                fprintf(out, "| %s ", heading_of(c));
            else
                fputs(c->digits == TEXT ? "|---" : "|--:", out);
        }
        fputs(markdown ? "|\n" : "\n", out);
    }
}

/* A leading apostrophe keeps a spreadsheet from taking a name for a formula. */
static void print_csv_text(FILE *out, const char *text)
{
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    const char first = text[strspn(text, " ")];
    fputs(quoted ? "\"" : "", out);
    fputs(first && strchr("=+-@\t\r\n", first) ? "'" : "", out);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', out);
        fputc(*c, out);
    }
    fputs(quoted ? "\"" : "", out);
}

static void print_cell(table *rows, const column *c, const char *text, bool is_text)
{
    FILE *out = rows->out;
    const bool first = rows->shown_in_row++ == 0;
    if (rows->format == FORMAT_CSV) {
        fputs(first ? "" : ",", out);
        is_text ? print_csv_text(out, text) : (void)fputs(text, out);
    } else if (rows->format == FORMAT_JSON) {
        fprintf(out, "%s\"%s\": ", !first ? ", " : rows->rows ? ",\n    {" : "\n    {", c->name);
        is_text ? print_json_string(out, text) : (void)fputs(*text ? text : "null", out);
    } else if (rows->format == FORMAT_MARKDOWN) {
        fputs("| ", out);
        print_markdown(out, text, false);
        fputc(' ', out);
    } else if (!streams_text(rows)) {
        APPEND(rows->cells, rows->cell_count, printable(text));
    } else if (c->flags & COLUMN_HEADS) {
        if (rows->heading != text)
            print_group_heading(rows, text);
        rows->heading = text;
        rows->shown_in_row = 0;
    } else {
        fprintf(out, "%s%*s", first ? "" : " ", c->width, text);
    }
}

static void put_cell(table *rows, const char *text, bool is_text)
{
    static const char *const row_ends[] = {"\n", "\n", "}", "|\n"};
    if (!rows->begun)
        begin_rows(rows);
    const column *c = &rows->columns[rows->next_column++];
    if (column_shows(c, rows->format))
        print_cell(rows, c, text, is_text);
    if (rows->next_column < rows->column_count)
        return;
    if (rows->format != FORMAT_TEXT || streams_text(rows))
        fputs(row_ends[rows->format], rows->out);
    rows->rows++;
    rows->next_column = rows->shown_in_row = 0;
    if (ferror(rows->out))
        fail(EXIT_CANNOT_RUN, "cannot write the output: %s", strerror(errno));
}

void put_text(table *rows, const char *text)
{
    put_cell(rows, text ? text : "", text != NULL);
}

/* Keeps the zeros that say how many digits there are, but not a bare point, and counts stay whole. */
static void round_for_people(double value, int digits, bool keeps_zeros, char text[NUMBER_SIZE])
{
    if (value == 0 || (fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e6)) {
        snprintf(text, NUMBER_SIZE, "%.0f", value + 0.0);
        return;
    }
    const int length = snprintf(text, NUMBER_SIZE, keeps_zeros ? "%#.*g" : "%.*g", digits, value);
    if (text[length - 1] == '.')
        text[length - 1] = '\0';
}

void put_state(table *rows, double value)
{
    const column *c = &rows->columns[rows->next_column];
    char text[NUMBER_SIZE] = "";
    if (!column_shows(c, rows->format) || (rows->format == FORMAT_JSON && !isfinite(value)))
        text[0] = '\0';
    else if (!is_for_people(rows->format) || !isfinite(value))
        exact_text(value, text);
    else if (c->digits == WHOLE)
        snprintf(text, sizeof text, fabs(value) < 1e15 ? "%.0f" : "%g", value);
    else
        for (int digits = c->digits; !*text || (streams_text(rows) && (int)strlen(text) > c->width && digits > 0);
             digits--)
            round_for_people(value, digits, c->digits <= 3, text);
    put_cell(rows, text, false);
}

void put_number(table *rows, double value)
{
    if (isnan(value))
        put_cell(rows, "", false);
    else
        put_state(rows, value);
}

void put_list(table *rows, const double *values, size_t count)
{
    words items = {0};
    for (size_t i = 0; rows->format == FORMAT_JSON && i < count; i++)
        APPEND(items.items, items.count, json_number(values[i], keep(NUMBER_SIZE, 1)));
    put_cell(rows, text_of("[%s]", join(items, ", ")), false);
}

void close_table(table *rows)
{
    if (!rows->begun)
        begin_rows(rows);
    if (rows->format == FORMAT_JSON)
        fputs("\n  ]\n}\n", rows->out);
    if (rows->format == FORMAT_TEXT && rows->cell_count > 0)
        print_laid_out(rows);
}
