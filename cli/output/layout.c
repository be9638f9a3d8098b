#include "cli/output/layout.h"

#include <string.h>

#include "cli/base/memory.h"
#include "cli/base/text.h"

enum { GAP = 2, WIDEST_CELL = 40, NARROWEST_WRAP = 30, TERMINAL_WIDTH = 80 };

typedef struct laid_column {
    const column *described;
    const char **cells; /* the heading, and then each row's */
    size_t width;
} laid_column;

static laid_column gather(const table *rows, const column *described, size_t place)
{
    const size_t shown = rows->cell_count / rows->rows;
    laid_column laid = {described, keep(rows->rows + 1, sizeof(char *)), 0};
    for (size_t row = 0; row <= rows->rows; row++) {
        const char *cell = row ? rows->cells[(row - 1) * shown + place] : heading_of(described);
        laid.cells[row] = described->flags & COLUMN_WRAPS ? cell : shortened(cell, WIDEST_CELL);
        if (width_of(laid.cells[row]) > laid.width)
            laid.width = width_of(laid.cells[row]);
    }
    if (described->flags & COLUMN_WRAPS && laid.width > NARROWEST_WRAP)
        laid.width = NARROWEST_WRAP;
    return laid;
}

static bool is_constant(const laid_column *laid, size_t rows)
{
    for (size_t row = 2; row <= rows; row++)
        if (strcmp(laid->cells[row], laid->cells[1]) != 0)
            return false;
    return true;
}

/* Returns how many columns are left. */
static size_t drop_spare_columns(laid_column *columns, size_t count)
{
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width += (i > 0 ? GAP : 0) + columns[i].width;
    for (size_t i = count; i-- > 0 && width > TERMINAL_WIDTH;) {
        if (columns[i].described->flags & COLUMN_SPARE) {
            width -= GAP + columns[i].width;
            memmove(columns + i, columns + i + 1, (--count - i) * sizeof *columns);
        }
    }
    return count;
}

/* The `keys` columns that name a row, and then those from `first` up to `end`. */
static void print_panel(const table *rows, const laid_column *columns, size_t keys, size_t first, size_t end)
{
    for (size_t row = 0; row <= rows->rows; row++) {
        size_t cursor = 0;
        size_t start = 0; /* of the column */
        bool ended = false;
        for (size_t i = 0; i < end; i = i + 1 == keys ? first : i + 1) {
            const laid_column *laid = &columns[i];
            const char *cell = laid->cells[row];
            const size_t place = start + (laid->described->digits == TEXT ? 0 : laid->width - width_of(cell));
            start += laid->width + GAP;
            if (!*cell)
                continue;
            ended = laid->described->flags & COLUMN_WRAPS;
            fprintf(rows->out, "%*s%s", (int)(place - cursor), "", ended ? "" : cell);
            if (ended)
                print_wrapped(rows->out, place, cell);
            cursor = place + width_of(cell);
        }
        if (!ended)
            fputc('\n', rows->out);
    }
}

void print_laid_out(const table *rows)
{
    laid_column *columns = NULL;
    size_t count = 0;
    words folded = {0};
    size_t place = 0;
    for (const column *c = rows->columns; c < rows->columns + rows->column_count; c++) {
        if (!column_shows(c, FORMAT_TEXT))
            continue;
        const laid_column laid = gather(rows, c, place++);
        if (count == 0 || !(c->flags & COLUMN_FOLDS) || !is_constant(&laid, rows->rows))
            APPEND(columns, count, laid);
        else if (*laid.cells[1])
            APPEND(folded.items, folded.count, text_of("%s %s", laid.cells[0], laid.cells[1]));
    }
    if (folded.count > 0) {
        print_wrapped(rows->out, 0, text_of("All rows: %s", join(folded, ", ")));
        fputc('\n', rows->out);
    }

    count = drop_spare_columns(columns, count);
    size_t keys = 1;
    size_t key_width = count > 0 ? columns->width : 0;
    while (keys < count && columns[keys].described->flags & COLUMN_FOLDS &&
           key_width + GAP + columns[keys].width + GAP + WIDEST_CELL <= PAGE_WIDTH)
        key_width += GAP + columns[keys++].width;
    for (size_t first = keys, end = keys; count > 0; first = end) {
        for (size_t width = key_width; end < count && width + GAP + columns[end].width <= PAGE_WIDTH; end++)
            width += GAP + columns[end].width;
        print_panel(rows, columns, keys, first, end);
        if (end == count)
            break;
        fputc('\n', rows->out);
    }
}

void print_group_heading(const table *rows, const char *name)
{
    fprintf(rows->out, "%s%s\n", rows->rows ? "\n" : "", shortened(name, PAGE_WIDTH));
    size_t shown = 0;
    for (const column *c = rows->columns; c < rows->columns + rows->column_count; c++)
        if (column_shows(c, FORMAT_TEXT) && !(c->flags & COLUMN_HEADS))
            fprintf(rows->out, "%s%*s", shown++ ? " " : "", c->width, heading_of(c));
    fputc('\n', rows->out);
}
