/* Reads the lengths of a game's frames from one column of a table. */
#include <stdlib.h>

#include "analysis/log/log_table.h"

/* Ten frames are in rising order by chance once in 10! = 3.6 million times. */
enum { SURELY_A_CLOCK = 10 };

typedef struct frame_reader {
    table table;
    frame_times *frames;
    size_t capacity;
    int column;
    bool may_be_clock; /* it is only called `time`, or the like */
    int64_t unit;      /* in ns; 0 if none is stated */
    excerpt suffix;    /* after each number */
    char mark;         /* the first decimal mark */
    bool mark_is_decimal;
    print_style style;
    size_t gap_line;                    /* of the first row without a length since the frames began, or 0 */
    excerpt sources[LOG_MAX_CELLS + 1]; /* the first row's cells that name the program */
} frame_reader;

/* Whether a row has more numbers than its header has names, which then must have been taken together. */
static bool has_joined_names(const table *t)
{
    bool joined = false;
    for (int i = 0; i < t->row.used && t->header.separator == BY_WIDE_GAPS; i++)
        joined |= sb_log_number(trimmed(sb_log_number(t->row.cell[i]).rest)).kind == NUMBER_FINITE;
    return joined;
}

/* Without a header, the table must be one column of numbers. If it is not, the first refusal says more. */
static bool find_table(table *t)
{
    bool found = sb_log_find_table(t, NULL);
    if (found && has_joined_names(t)) {
        t->blanks_separate = true;
        sb_log_restart_search(t);
        found = sb_log_find_table(t, NULL);
    }
    if (found)
        return true;
    const sb_log_error first = *t->in.error;
    if (t->in.status != SB_INVALID || t->header.line || t->frame_column)
        return false;
    sb_log_restart_search(t);
    found = sb_log_find_table(t, "dt");
    const span rest = found ? sb_log_number(t->row.cell[0]).rest : span_of("");
    if (found && (span_is_empty(rest) || sb_log_units(rest, &(units){0})))
        return true;
    t->in.status = SB_INVALID;
    *t->in.error = first;
    return false;
}

static bool choose_column(frame_reader *r)
{
    table *t = &r->table;
    const header *h = &t->header;
    int rival = -1;
    for (int i = 1; i < h->width; i++) {
        const int lead = h->name[i].subscript - h->name[r->column].subscript;
        rival = lead > 0 ? -1 : lead == 0 && rival < 0 ? i : rival;
        r->column = lead > 0 ? i : r->column;
    }
    const column_name *name = &h->name[r->column];
    const excerpt called = sb_log_excerpt(h->text[r->column]);
    if (rival >= 0)
        return sb_log_refuse_for(&t->in, LOG_AMBIGUOUS_NAMES, h->line, "both %s and %s could be the frame time",
                                 called.text, sb_log_excerpt(h->text[rival]).text);
    if (name->units.unknown || name->units.length)
        return sb_log_refuse(&t->in, h->line, "%s has a unit that is not known for a time", called.text);
    memcpy(r->frames->column, called.text, sizeof r->frames->column);
    const char *const chosen = t->frame_column;
    t->frame_column = NULL;
    r->may_be_clock = h->line && sb_log_frame_name(t, h->text[r->column]).subscript == FRAME_NAME_VAGUE;
    t->frame_column = chosen;
    r->unit = name->units.time;
    return true;
}

static bool check_source(frame_reader *r)
{
    table *t = &r->table;
    for (int i = 0; i < t->header.width; i++) {
        if (t->header.name[i].quantity != QUANTITY_RUN)
            continue;
        const excerpt now = sb_log_excerpt(t->row.cell[i + t->indexed]);
        if (r->frames->count == 0)
            r->sources[i] = now;
        if (strcmp(now.text, r->sources[i].text) != 0)
            return sb_log_refuse(&t->in, t->in.number,
                                 "%s changes from %s to %s, so the frames of several programs or windows are mixed: "
                                 "keep the rows of one",
                                 sb_log_excerpt(t->header.text[i]).text, r->sources[i].text, now.text);
    }
    return true;
}

/* The rules are those of a trajectory's cells. A comma in a table without a header could also separate two columns. */
static bool check_spelling(frame_reader *r, const number *n, span cell)
{
    table *t = &r->table;
    const excerpt text = sb_log_excerpt(cell), suffix = sb_log_excerpt(n->rest);
    units own = {0};
    if (r->frames->count == 0 && (span_is_empty(n->rest) || (sb_log_units(n->rest, &own) && !own.length))) {
        r->suffix = suffix;
        r->unit = own.time ? own.time : r->unit;
    }
    if (n->kind != NUMBER_FINITE || n->value < 0 || strcmp(suffix.text, r->suffix.text) != 0)
        return sb_log_refuse(
            &t->in, t->in.number, "%s is not a frame time%s", text.text,
            n->kind == NUMBER_FINITE && n->value > 0 && r->frames->count > 0 ? " in the unit of the first row" : "");
    if (n->mark == ',' && !t->header.line)
        return sb_log_refuse(&t->in, t->in.number,
                             "%s could be two columns, or have a decimal comma: add a header, such as \"frame time\"",
                             text.text);
    if (n->mark && r->mark && n->mark != r->mark)
        return sb_log_refuse(&t->in, t->in.number,
                             "%s is ambiguous: the table has both decimal points and decimal commas", text.text);
    r->mark = n->mark ? n->mark : r->mark;
    r->mark_is_decimal |= n->mark && sb_log_shows_decimal_mark(n, t->separator);
    if (!t->in.terminated && n->rest.begin == t->in.line.end && sb_log_looks_cut_off(&r->style, n))
        return sb_log_refuse(&t->in, t->in.number, "the last row is cut off: %s", sb_log_excerpt(t->in.line).text);
    sb_log_note_style(&r->style, n);
    return true;
}

static bool add_length(frame_reader *r, double length)
{
    frame_times *frames = r->frames;
    if (frames->count == LOG_MAX_ROWS)
        return sb_log_refuse(&r->table.in, r->table.in.number, "more rows than the limit of %d", LOG_MAX_ROWS);
    if (frames->count == r->capacity) {
        r->capacity = r->capacity ? 2 * r->capacity : 256;
        double *grown = realloc(frames->lengths, r->capacity * sizeof *grown);
        if (!grown)
            return sb_log_fail(&r->table.in, SB_NO_MEMORY, sb_status_text(SB_NO_MEMORY));
        frames->lengths = grown;
    }
    frames->lengths[frames->count++] = length;
    r->table.in.skipped_lines = r->table.in.skipped_bytes = 0;
    return true;
}

/* Unreal's profiler adds columns on the right as it goes. It ends with its header again, and a row of details. */
static bool is_from_unreal(const table *t)
{
    return sb_log_is_among(t->header.text[0], "events ");
}

/* Returns false at the end of the frames too. Profilers give the first frame, which follows no other, as 0 or NA. */
static bool read_row(frame_reader *r)
{
    table *t = &r->table;
    const int width = t->header.width + t->indexed;
    if (is_from_unreal(t) && sb_log_is_among(t->row.cell[0], "events [hasheaderrowatend] "))
        return false;
    if (t->row.count < width || (t->row.used > width && !is_from_unreal(t) && !sb_log_fits_unnamed_columns(t)))
        return t->header.line
                   ? sb_log_refuse_width(t, t->in.number, t->in.line)
                   : sb_log_refuse(&t->in, t->in.number, "%s is not one frame time", sb_log_excerpt(t->in.line).text);
    if (t->separator == BY_KEYS &&
        sb_log_frame_name(t, t->row.key[r->column]).subscript != t->header.name[r->column].subscript)
        return sb_log_refuse(&t->in, t->in.number, "%s lacks %s in its usual place", sb_log_excerpt(t->in.line).text,
                             r->frames->column);
    const span cell = t->row.cell[r->column + t->indexed];
    const number n = sb_log_number(cell);
    const bool is_blank_cell = n.kind == NUMBER_ABSENT || n.kind == NUMBER_NAN;
    if (!is_blank_cell && (!check_spelling(r, &n, cell) || !check_source(r)))
        return false;
    if (is_blank_cell || (n.value == 0 && !(r->may_be_clock && r->frames->count == 0))) {
        r->gap_line = r->gap_line || r->frames->count == 0 ? r->gap_line : t->in.number;
        return true;
    }
    if (r->gap_line)
        return sb_log_refuse(&t->in, r->gap_line, "a hole in the data: this frame's time is missing, or zero");
    return add_length(r, n.value);
}

/* A column that is only called `time` may hold lengths, or the readings of a clock. */
static bool settle_clock(frame_reader *r)
{
    frame_times *frames = r->frames;
    size_t rises = 0;
    for (size_t i = 1; i < frames->count; i++)
        rises += frames->lengths[i] > frames->lengths[i - 1];
    const bool from_zero = frames->lengths[0] == 0;
    const bool always_rises = rises + 1 == frames->count;
    frames->are_intervals = always_rises && (from_zero || frames->count >= SURELY_A_CLOCK);
    if (!frames->are_intervals && frames->count > 2 && 5 * rises > 4 * (frames->count - 1))
        return sb_log_refuse(&r->table.in, r->table.header.line,
                             "%s could be a clock, or the frames' lengths. A clock must start at 0 and always rise; "
                             "call lengths \"frame time\"",
                             frames->column);
    frames->count -= frames->are_intervals || from_zero;
    for (size_t i = 0; i < frames->count && (frames->are_intervals || from_zero); i++)
        frames->lengths[i] = frames->lengths[i + 1] - (frames->are_intervals ? frames->lengths[i] : 0);
    return true;
}

static void read_frames(frame_reader *r)
{
    table *t = &r->table;
    frame_times *frames = r->frames;
    if (!find_table(t) || !choose_column(r))
        return;
    while (read_row(r) && sb_log_next_row(t))
        continue;
    if (t->in.status != SB_OK || (r->may_be_clock && frames->count > 0 && !settle_clock(r)))
        return;
    if (frames->count == 0)
        sb_log_refuse(&t->in, t->header.line, "no row has a frame time above zero");
    if (r->mark && !r->mark_is_decimal)
        sb_log_refuse(&t->in, 0, "the numbers under %s could have decimal commas or thousands separators",
                      frames->column);
    frames->in_seconds = r->unit != 0;
    for (size_t i = 0; frames->in_seconds && i < frames->count; i++)
        frames->lengths[i] /= (double)UNIT_BASE / (double)r->unit;
}

sb_status sb_log_read_frames(FILE *stream, const char *column, frame_times *frames, sb_log_error *error)
{
    *frames = (frame_times){0};
    *error = (sb_log_error){0};
    frame_reader *r = calloc(1, sizeof *r);
    if (!r) {
        strcpy(error->message, sb_status_text(SB_NO_MEMORY));
        return SB_NO_MEMORY;
    }
    r->frames = frames;
    r->table.of_frames = true;
    r->table.frame_column = column;
    if (sb_log_open_lines(&r->table.in, stream, error))
        read_frames(r);
    sb_log_close_lines(&r->table.in);
    const sb_status status = r->table.in.status;
    free(r);
    if (status != SB_OK) {
        free(frames->lengths);
        *frames = (frame_times){0};
    }
    return status;
}
