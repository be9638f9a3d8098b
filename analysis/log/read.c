/* Reads a table's rows, and holds them to the rules: no holes, no damage, and time that moves on. */
#include <math.h>
#include <stdlib.h>

#include "analysis/log/table.h"

/* No motion gets this far by itself, and one step from here may overflow in f32. */
static const double RUNAWAY = 1e15;

typedef struct reader {
    table table;
    sb_log *log;
    bool allow_non_finite, allow_overflow;
    bool allow_repeated_times;
    size_t capacity, rows_with_padding;
    int first_count; /* of cells */
    double index;
    char mark;
    bool mark_is_decimal; /* some cell rules out that its comma groups thousands */
    size_t first_mark_line;
    excerpt first_mark_text;
    print_style style[LOG_COLUMNS];
    size_t padding_line;            /* of the first row without a position since the data began */
    size_t blank_line[LOG_COLUMNS]; /* where the column's current run of blanks began */
    bool seen[LOG_COLUMNS];
    bool bad_blank[LOG_COLUMNS]; /* it has a blank that is a hole unless the whole column is blank */
    excerpt blank_text[LOG_COLUMNS], padding_text;
    uint32_t first_run[LOG_MAX_CELLS + 1]; /* a hash of each cell of the first row */
} reader;

static bool out_of_memory(line_reader *in)
{
    sb_log_refuse(in, 0, "%s", sb_status_text(SB_NO_MEMORY));
    in->status = SB_NO_MEMORY;
    return false;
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

static bool check_mark(reader *r, const number *n, span cell)
{
    line_reader *in = &r->table.in;
    if (!r->mark) {
        r->mark = n->mark;
        r->first_mark_line = in->number;
        r->first_mark_text = sb_log_excerpt(cell);
    }
    r->mark_is_decimal |= n->mark == '.' || r->table.separator == ';' || n->has_exponent || n->decimals != 3 ||
                          n->digits <= 3 || n->digits > 6;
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
    const bool spoilt =
        (n->kind == NUMBER_FINITE || !span_is_empty(n->rest)) && !same_text(n->rest, span_of(s->suffix));
    if (n->kind == NUMBER_NONE || spoilt)
        return sb_log_refuse(in, in->number, "%s under %s is not a number%s", sb_log_excerpt(cell).text,
                             sb_log_excerpt(s->name).text,
                             span_has(cell, ',') ? ": it may have one decimal mark, and no thousands separators"
                             : s->suffix[0]      ? " in the unit of the first row"
                                                 : "");
    const bool may_blow_up = r->allow_non_finite && s != &r->table.source[LOG_T];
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
    return sb_log_refuse(&r->table.in, r->blank_line[column], "no value under %s in %s",
                         sb_log_excerpt(r->table.source[column].name).text, r->blank_text[column].text);
}

/* A position may be blank in all rows or none. The velocity as a whole may also be blank at the ends. */
static bool check_blanks(reader *r, int column, bool blank, bool has_velocity)
{
    const bool has_values = r->seen[column];
    r->bad_blank[column] |= blank && (column < LOG_VX || has_velocity);
    if (blank && !r->blank_line[column]) {
        r->blank_line[column] = r->table.in.number;
        r->blank_text[column] = sb_log_excerpt(r->table.in.line);
    }
    if (blank)
        return column == LOG_T || (has_values && r->bad_blank[column]) ? refuse_hole(r, column) : true;
    r->seen[column] = true;
    if (!r->blank_line[column])
        return true;
    if (has_values || r->bad_blank[column])
        return refuse_hole(r, column);
    r->log->left_out[column] = true;
    r->blank_line[column] = 0;
    return true;
}

static bool make_room(reader *r)
{
    sb_log *log = r->log;
    if (log->rows < r->capacity)
        return true;
    r->capacity = r->capacity ? 2 * r->capacity : 256;
    r->capacity = r->capacity < LOG_MAX_ROWS ? r->capacity : LOG_MAX_ROWS;
    for (int c = 0; c < LOG_COLUMNS; c++) {
        if (!r->table.source[c].present)
            continue;
        double *grown = realloc(log->value[c], r->capacity * sizeof *grown);
        if (!grown)
            return out_of_memory(&r->table.in);
        log->value[c] = grown;
    }
    return true;
}

static bool add_row(reader *r, const number n[LOG_COLUMNS], bool has_velocity)
{
    table *t = &r->table;
    sb_log *log = r->log;
    if (r->padding_line)
        return sb_log_refuse(&t->in, r->padding_line, "a hole in the data: %s has no position", r->padding_text.text);
    if (!make_room(r))
        return false;
    for (int c = 0; c < LOG_COLUMNS; c++) {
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
        r->allow_non_finite |= r->allow_overflow && c != LOG_T && fabs(n[c].value) > RUNAWAY;
    }
    const double elapsed = log->rows > 0 ? n[LOG_T].value - log->value[LOG_T][log->rows - 1] : 1;
    if (!(elapsed > 0 || (elapsed == 0 && r->allow_repeated_times)))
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
    t->in.idle_lines = t->in.idle_bytes = 0;
    if (!check_shape(r))
        return false;
    number n[LOG_COLUMNS] = {0};
    bool has_velocity = false, has_position = false;
    for (int c = 0; c < LOG_COLUMNS; c++) {
        if (!t->source[c].present)
            continue;
        if (!read_cell(r, &t->source[c], &n[c]))
            return false;
        const bool padding = n[c].kind == NUMBER_ABSENT || (n[c].kind == NUMBER_NAN && n[LOG_T].kind == NUMBER_ABSENT);
        has_velocity |= c >= LOG_VX && !padding;
        has_position |= c != LOG_T && c < LOG_VX && !padding;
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

static bool next_row(table *t)
{
    while (sb_log_next_line(&t->in)) {
        span line = t->in.line;
        if (!sb_log_is_filler(line) && !sb_log_strip_comment(&line)) {
            sb_log_split(line, t->separator, &t->row);
            return true;
        }
    }
    return false;
}

/* Dividing by 1000 is exact more often than multiplying by 0.001. */
static void convert_units(reader *r, int column)
{
    const units u = r->table.source[column].units;
    const double radians_in_a_degree = 0.017453292519943295;
    const double length = (double)(u.length ? u.length : UNIT_BASE) * (u.degrees ? radians_in_a_degree : 1);
    const double time = (double)(u.time ? u.time : UNIT_BASE);
    const double over = column == LOG_T ? time : length, under = column == LOG_T ? UNIT_BASE : time;
    const double factor = over > under ? over / under : 1, divisor = over > under ? 1 : under / over;
    double *value = r->log->value[column];
    r->log->format[column].unit = over / under;
    for (size_t i = 0; value && over != under && i < r->log->rows; i++) {
        const bool was_finite = isfinite(value[i]);
        const bool must_rise = column == LOG_T && i > 0 && !r->log->repeat_line;
        value[i] = value[i] * factor / divisor;
        if ((was_finite && !isfinite(value[i])) || (must_rise && value[i] <= value[i - 1]))
            sb_log_refuse(&r->table.in, 0, "the numbers under %s do not survive the change of unit",
                          sb_log_excerpt(r->table.source[column].name).text);
    }
}

/* Programs often print only one of an angle and its rate in degrees. If the other has no unit, the rows tell it: the
 * angle must cover the way that its rate gives, and the wrong unit is off by a factor of 57. */
static void infer_angle_unit(reader *r)
{
    units *angle = &r->table.source[LOG_X].units, *rate = &r->table.source[LOG_VX].units;
    const double *t = r->log->value[LOG_T], *x = r->log->value[LOG_X], *v = r->log->value[LOG_VX];
    if (!x || !v || !(angle->degrees || rate->degrees) || (angle->length && rate->length))
        return;
    double by_angle = 0, by_rate = 0;
    for (size_t i = 1; i < r->log->rows && isfinite(x[i] + v[i]); i++) {
        by_angle += fabs(x[i] - x[i - 1]);
        by_rate += (fabs(v[i]) + fabs(v[i - 1])) / 2 * (t[i] - t[i - 1]);
    }
    by_rate *= rate->time ? (double)UNIT_BASE / (double)rate->time : 1;
    const double halfway = sqrt(57.3);
    units *unstated = angle->length ? rate : angle;
    unstated->degrees = unstated == rate ? by_angle < halfway * by_rate : by_rate < halfway * by_angle;
    unstated->length = UNIT_BASE;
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
    for (int c = 0; c < LOG_COLUMNS; c++) {
        log->left_out[c] |= r->seen[c] && r->blank_line[c];
        if (!r->seen[c] || log->left_out[c]) {
            free(log->value[c]);
            log->value[c] = NULL;
        }
    }
    if (!sb_log_infer_formats(log, r->style))
        out_of_memory(&r->table.in);
    convert_units(r, LOG_T);
    infer_angle_unit(r);
    log->assumed_radians = r->table.source[LOG_X].angular && !r->table.source[LOG_X].units.length;
    for (int c = LOG_X; c < LOG_COLUMNS; c++)
        convert_units(r, c);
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
    table *t = &r->table;
    t->in.stream = stream;
    t->in.error = error;
    r->log = log;
    r->allow_non_finite = options && options->allow_non_finite;
    r->allow_overflow = options && options->allow_overflow;
    r->allow_repeated_times = options && options->allow_repeated_times;
    if (sb_log_find_table(t, options ? options->columns : NULL) && sb_log_assign_roles(t)) {
        r->first_count = t->row.count;
        r->index = sb_log_number(t->row.cell[0]).value;
        while (read_row(r) && next_row(t))
            continue;
    }
    if (t->in.status == SB_OK)
        finish(r);
    const sb_status status = t->in.status;
    if (status != SB_OK)
        sb_log_free(log);
    free(r);
    return status;
}

void sb_log_free(sb_log *log)
{
    for (int c = 0; c < LOG_COLUMNS; c++)
        free(log->value[c]);
    free(log->power_of_ten);
    *log = (sb_log){0};
}
