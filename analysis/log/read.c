/* Reads a table's rows, and holds them to the rules: no holes, no damage, and time that moves on. */
#include <math.h>
#include <stdlib.h>

#include "analysis/log/log_table.h"

/* A run that passes this size has blown up, and its next step may overflow in f32. */
static const double BLOW_UP_SIZE = 1e15;

/* What is known of one column's blank cells. */
typedef struct blanks {
    bool has_values; /* some cell so far was not blank */
    bool has_hole;   /* some blank is an error, unless the whole column turns out to be blank */
    size_t line;     /* where the current run of blanks began, or 0 */
    excerpt text;    /* of that line */
} blanks;

typedef struct reader {
    table table;
    sb_log *log;
    sb_log_options options;
    size_t capacity, rows_with_padding;
    print_style style[LOG_MAX_CELLS];
    blanks blanks[LOG_MAX_CELLS];
    number numbers[LOG_MAX_CELLS]; /* of the row in hand */

    int first_count;                       /* the number of cells in the first row */
    uint32_t first_run[LOG_MAX_CELLS + 1]; /* a hash of each of those cells */
    double index;                          /* the row number that is due, in a table that has an unnamed index */

    char mark;            /* the first decimal mark, which all later ones must equal */
    bool mark_is_decimal; /* some cell shows that the commas do not group thousands */
    size_t first_mark_line;
    excerpt first_mark_text;

    /* The first row without a position after the data began. It is padding at the end, unless more data follow. */
    size_t padding_line;
    excerpt padding_text;
} reader;

static bool out_of_memory(line_reader *in)
{
    return sb_log_fail(in, SB_NO_MEMORY, sb_status_text(SB_NO_MEMORY));
}

static bool same_text(span a, span b)
{
    return span_length(a) == span_length(b) && !memcmp(a.begin, b.begin, span_length(a));
}

static bool check_shape(reader *r)
{
    table *t = &r->table;
    const cells *row = &t->row;
    const int width = t->header.width + t->indexed;
    /* A decimal comma could push a row into an empty last column, and pass for a trailing separator. */
    const bool shifted = t->separator == ',' && row->count > r->first_count &&
                         t->header.name[t->header.width - 1].quantity == QUANTITY_OTHER && row->used == width;
    const bool too_long =
        row->used > width && !(sb_log_fits_unnamed_columns(t) && (t->separator != ',' || row->count <= r->first_count));
    if (row->count < width || too_long || row->count > LOG_MAX_CELLS || shifted)
        return sb_log_refuse_width(t, t->in.number, t->in.line);
    for (int i = 0; t->separator == BY_KEYS && t->header.line && i < width; i++)
        if (t->header.name[i].quantity != QUANTITY_OTHER &&
            !same_text(trimmed(row->key[i]), trimmed(t->header.text[i])))
            return sb_log_refuse(&t->in, t->in.number, "%s stands where the first row has %s",
                                 sb_log_excerpt(row->key[i]).text, sb_log_excerpt(t->header.text[i]).text);
    if (t->indexed && sb_log_number(row->cell[0]).value != r->index++)
        return sb_log_refuse(&t->in, t->in.number, "%s has one more cell than the header, and it is no row number",
                             sb_log_excerpt(t->in.line).text);
    return true;
}

/* Some cell must show that the commas are decimal. */
static bool check_mark(reader *r, const number *n, span cell)
{
    line_reader *in = &r->table.in;
    if (!r->mark) {
        r->mark = n->mark;
        r->first_mark_line = in->number;
        r->first_mark_text = sb_log_excerpt(cell);
    }
    r->mark_is_decimal |= sb_log_shows_decimal_mark(n, r->table.separator);
    return n->mark == r->mark ||
           sb_log_refuse(in, in->number, "%s is ambiguous: the table has both decimal points and decimal commas",
                         sb_log_excerpt(cell).text);
}

static bool read_cell(reader *r, const source *s, number *n)
{
    line_reader *in = &r->table.in;
    span cell = r->table.row.cell[s->cell], parts[4];
    if (s->parts && sb_log_split_tuple(cell, parts) == s->parts)
        cell = parts[s->part];
    else if (s->parts && sb_log_number(cell).kind != NUMBER_ABSENT && sb_log_number(cell).kind != NUMBER_NAN)
        return sb_log_refuse(in, in->number, "%s is not a tuple of %d numbers with decimal points",
                             sb_log_excerpt(cell).text, s->parts);
    *n = sb_log_number(cell);
    const bool has_extra_text =
        (n->kind == NUMBER_FINITE || !span_is_empty(n->rest)) && !same_text(n->rest, span_of(s->suffix));
    if (n->kind == NUMBER_NONE || has_extra_text)
        return sb_log_refuse(in, in->number, "%s under %s is not a number%s", sb_log_excerpt(cell).text,
                             sb_log_excerpt(s->name).text,
                             span_has(cell, ',') ? ": it may have one decimal mark, and no thousands separators"
                             : s->suffix[0]      ? " in the unit of the first row"
                                                 : "");
    const bool may_blow_up = r->options.allow_non_finite && s != &r->table.source[LOG_T];
    if (n->kind == NUMBER_INFINITE && !may_blow_up)
        return sb_log_refuse(in, in->number, "%s under %s is not finite", sb_log_excerpt(cell).text,
                             sb_log_excerpt(s->name).text);
    if (n->kind == NUMBER_NAN && !may_blow_up)
        n->kind = NUMBER_ABSENT;
    return !n->mark || check_mark(r, n, cell);
}

static uint32_t hash_of(span cell)
{
    uint32_t hash = 0;
    for (const char *at = cell.begin; at < cell.end; at++)
        hash = hash * 16777619u + (unsigned char)*at;
    return hash;
}

/* A time that goes back is often the start of another run, which a column such as `particle` then shows. */
static bool refuse_time(reader *r)
{
    table *t = &r->table;
    const excerpt time = sb_log_excerpt(t->row.cell[t->source[LOG_T].cell]);
    for (int i = 0; i < t->header.width; i++)
        if (t->header.name[i].quantity == QUANTITY_RUN && hash_of(t->row.cell[i + t->indexed]) != r->first_run[i])
            return sb_log_refuse(&t->in, t->in.number,
                                 "the time %s does not increase, and %s changes to %s: several runs are in one file",
                                 time.text, sb_log_excerpt(t->header.text[i]).text,
                                 sb_log_excerpt(t->row.cell[i + t->indexed]).text);
    return sb_log_refuse(&t->in, t->in.number, "the time %s does not increase from the row before", time.text);
}

static bool refuse_hole(reader *r, int column)
{
    return sb_log_refuse(&r->table.in, r->blanks[column].line, "no value under %s in %s",
                         sb_log_excerpt(r->table.source[column].name).text, r->blanks[column].text.text);
}

/* A position must be blank in all rows or in none. The velocity may also be blank in the first or last rows, if all its
 * components are. `has_velocity` says whether this row has any of them. */
static bool check_blanks(reader *r, int column, bool blank, bool has_velocity)
{
    blanks *b = &r->blanks[column];
    const bool had_values = b->has_values;
    b->has_hole |= blank && (!is_velocity_column(r->log, column) || has_velocity);
    if (blank && !b->line) {
        b->line = r->table.in.number;
        b->text = sb_log_excerpt(r->table.in.line);
    }
    if (blank)
        return column == LOG_T || (had_values && b->has_hole) ? refuse_hole(r, column) : true;
    b->has_values = true;
    if (!b->line)
        return true;
    if (had_values || b->has_hole)
        return refuse_hole(r, column);
    r->log->left_out[column] = true;
    b->line = 0;
    return true;
}

static bool make_room(reader *r)
{
    sb_log *log = r->log;
    if (log->rows < r->capacity)
        return true;
    r->capacity = r->capacity ? 2 * r->capacity : 256;
    r->capacity = r->capacity < LOG_MAX_ROWS ? r->capacity : LOG_MAX_ROWS;
    for (int c = 0; c < r->log->columns; c++) {
        if (!r->table.source[c].present)
            continue;
        double *grown = realloc(log->value[c], r->capacity * sizeof *grown);
        if (!grown)
            return out_of_memory(&r->table.in);
        log->value[c] = grown;
    }
    return true;
}

static bool add_row(reader *r, const number *n, bool has_velocity)
{
    table *t = &r->table;
    sb_log *log = r->log;
    if (r->padding_line)
        return sb_log_refuse(&t->in, r->padding_line, "a hole in the data: %s has no position", r->padding_text.text);
    if (!make_room(r))
        return false;
    for (int c = 0; c < r->log->columns; c++) {
        if (!t->source[c].present)
            continue;
        if (!check_blanks(r, c, n[c].kind == NUMBER_ABSENT, has_velocity))
            return false;
        log->value[c][log->rows] = n[c].value;
        if (n[c].kind != NUMBER_FINITE)
            continue;
        if (!t->in.terminated && n[c].rest.begin == t->in.line.end && sb_log_looks_cut_off(&r->style[c], &n[c]))
            return sb_log_refuse(&t->in, t->in.number, "the last row is cut off: %s", sb_log_excerpt(t->in.line).text);
        sb_log_note_style(&r->style[c], &n[c]);
        r->options.allow_non_finite |= r->options.allow_overflow && c != LOG_T && fabs(n[c].value) > BLOW_UP_SIZE;
    }
    const double elapsed = log->rows > 0 ? n[LOG_T].value - log->value[LOG_T][log->rows - 1] : 1;
    if (!(elapsed > 0 || (elapsed == 0 && r->options.allow_repeated_times)))
        return refuse_time(r);
    if (elapsed == 0 && !log->repeat_line)
        log->repeat_line = t->in.number;
    if (log->rows == 0)
        log->first_line = t->in.number;
    for (int i = 0; log->rows == 0 && i < t->header.width; i++)
        r->first_run[i] = hash_of(t->row.cell[i + t->indexed]);
    log->rows++;
    return true;
}

static bool read_row(reader *r)
{
    table *t = &r->table;
    if (++r->rows_with_padding > LOG_MAX_ROWS)
        return sb_log_refuse(&t->in, t->in.number, "more rows than the limit of %d", LOG_MAX_ROWS);
    t->in.skipped_lines = t->in.skipped_bytes = 0;
    if (!check_shape(r))
        return false;
    number *n = r->numbers;
    bool has_velocity = false, has_position = false;
    for (int c = 0; c < r->log->columns; c++) {
        if (!t->source[c].present)
            continue;
        if (!read_cell(r, &t->source[c], &n[c]))
            return false;
        const bool padding = n[c].kind == NUMBER_ABSENT || (n[c].kind == NUMBER_NAN && n[LOG_T].kind == NUMBER_ABSENT);
        has_velocity |= is_velocity_column(r->log, c) && !padding;
        has_position |= c != LOG_T && !is_velocity_column(r->log, c) && !padding;
    }
    if (has_position)
        return add_row(r, n, has_velocity);
    if (has_velocity)
        return sb_log_refuse(&t->in, t->in.number, "%s has no position", sb_log_excerpt(t->in.line).text);
    if (r->log->rows > 0 && !r->padding_line) {
        r->padding_line = t->in.number;
        r->padding_text = sb_log_excerpt(t->in.line);
    }
    return true;
}

static void finish(reader *r)
{
    sb_log *log = r->log;
    if (log->rows == 0) {
        sb_log_refuse(&r->table.in, r->table.header.line, "no row of the table has a position");
        return;
    }
    if (r->mark && !r->mark_is_decimal)
        sb_log_refuse(&r->table.in, r->first_mark_line, "%s could have a decimal comma or a thousands separator",
                      r->first_mark_text.text);
    for (int c = 0; c < r->log->columns; c++) {
        log->left_out[c] |= r->blanks[c].has_values && r->blanks[c].line;
        if (!r->blanks[c].has_values || log->left_out[c]) {
            free(log->value[c]);
            log->value[c] = NULL;
        }
    }
    if (!sb_log_infer_formats(log, r->style))
        out_of_memory(&r->table.in);
    sb_log_convert_units(&r->table, log);
}

static void read_table(reader *r)
{
    table *t = &r->table;
    if (!sb_log_find_table(t, r->options.columns) || !sb_log_assign_roles(t))
        return;
    r->first_count = t->row.count;
    r->index = sb_log_number(t->row.cell[0]).value;
    while (read_row(r) && sb_log_next_row(t))
        continue;
    if (t->in.status == SB_OK)
        finish(r);
}

sb_status sb_log_read(FILE *stream, const sb_log_options *options, sb_log *log, sb_log_error *error)
{
    *log = (sb_log){0};
    *error = (sb_log_error){0};
    reader *r = calloc(1, sizeof *r);
    if (!r) {
        strcpy(error->message, sb_status_text(SB_NO_MEMORY));
        return SB_NO_MEMORY;
    }
    r->log = log;
    r->options = options ? *options : (sb_log_options){0};
    r->table.state_names = r->options.state_names;
    r->table.shape = r->options.state_names ? r->options.shape : (state_shape){3, 3};
    log->columns = LOG_X + (int)state_size(r->table.shape);
    log->positions = r->table.shape.positions;
    if (sb_log_open_lines(&r->table.in, stream, error))
        read_table(r);
    sb_log_close_lines(&r->table.in);

    const sb_status status = r->table.in.status;
    if (status != SB_OK)
        sb_log_free(log);
    free(r);
    return status;
}

void sb_log_free(sb_log *log)
{
    for (int c = 0; c < log->columns; c++)
        free(log->value[c]);
    free(log->power_of_ten);
    *log = (sb_log){0};
}
