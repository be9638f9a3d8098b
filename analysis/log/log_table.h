/* Private to this folder: where the table is, which cells hold the state, and how they are printed. */
#pragma once

#include "analysis/log/log_text.h"

/* Where a row has one of the log's columns. */
typedef struct source {
    bool present;
    int cell;
    int part, parts; /* of a tuple; `parts` is 0 for a plain number */
    units units;
    span name;
    char suffix[16]; /* a unit after each number */
    bool angular;
} source;

typedef struct header {
    size_t line; /* 0 if the names are the caller's */
    char separator;
    int width;   /* up to the last name; 0 while there is no header */
    int unnamed; /* empty cells after the last name: columns without a name, or a trailing separator */
    span text[LOG_MAX_CELLS + 1];
    column_name name[LOG_MAX_CELLS + 1];
    char storage[NORMALISED_LINE_BYTES]; /* the line that `text` points into */
} header;

typedef struct table {
    line_reader in;
    cells row;
    header header;
    char separator;
    bool indexed;                   /* each row starts with a row number that the header does not name */
    bool angles_count;              /* an angle is the position, in a header that has no other */
    const char *const *state_names; /* as in sb_log_options */
    state_shape shape;
    bool of_frames;           /* it is a table of frame times, and needs no position */
    bool blanks_separate;     /* its `frame dt` is two names */
    const char *frame_column; /* as for sb_log_read_frames */
    source source[LOG_MAX_CELLS];
} table;

/* Each function that returns a bool returns false after a refusal, unless it asks a question. */

/* header.c */

/* Like sb_log_split, but keeps `Time (s)` together where blanks separate the names. */
void sb_log_split_names(span line, char separator, cells *names);

/* The number of different things that the names stand for, or 0 unless they include a time and a position. */
int sb_log_count_roles(const table *t, const span *names, int count);

/* Makes the line the header. This overwrites `row`. */
void sb_log_set_header(table *t, span line, char separator, size_t line_number);

bool sb_log_set_callers_header(table *t, const char *columns);

/* Whether `row` holds the columns' units; if so, they are added to the header. A line that may be prose, such as a
 * comment, counts only if all its units are known. */
bool sb_log_try_unit_row(table *t, bool may_be_prose);

/* Takes units from the file's own header, which is in `row`. The caller's names replace it, but a column that it calls
 * `Time (ms)` is still in milliseconds. */
void sb_log_take_replaced_units(table *t);

/* find.c */

/* Reads up to the first row of data, and leaves that in `row`. `columns` may be NULL. */
bool sb_log_find_table(table *t, const char *columns);

/* Goes back to the first line, and forgets the header and the refusal. */
void sb_log_restart_search(table *t);

/* Splits the next line that is no comment, and not empty, into `row`. Returns false at the end too. */
bool sb_log_next_row(table *t);

/* Refuses a line that has the wrong number of cells. */
bool sb_log_refuse_width(table *t, size_t line, span text);

/* Whether the cells of `row` past the last name stand under the header's empty cells. */
bool sb_log_fits_unnamed_columns(const table *t);

/* own_names.c, for a table with `state_names` */

/* The `axis` of one of those names is its place in the state. Other names can only be the time, or tell runs apart. */
column_name sb_log_own_name(const table *t, span name);

/* frame_names.c, for a table `of_frames` */

/* How surely a name means the length of a frame: `time`, `gpu frame time` and `frame time`. */
enum { FRAME_NAME_VAGUE = 1, FRAME_NAME_QUALIFIED, FRAME_NAME_PLAIN };

/* A name that may mean it has QUANTITY_TIME, and one of those ranks as its `subscript`. */
column_name sb_log_frame_name(const table *t, span name);

/* roles.c */

/* Fills in `source` from the header, and from the tuples and units in `row`. */
bool sb_log_assign_roles(table *t);

/* units.c */

/* Converts the log's values, and sets the units of its formats. A failure is recorded in `t->in`. */
void sb_log_convert_units(table *t, sb_log *log);

/* rounding.c */

/* What a column's cells have shown of its format so far. */
typedef struct print_style {
    size_t count;
    int digits, place;  /* as in log_format */
    int decimals;       /* of the first cell */
    bool decimals_vary; /* the number of decimals varies */
    bool padded;        /* trailing zeros are kept */
    bool point_zero;    /* some cell is like `20.0`, which Python prints even without padding */
    bool plain_number;  /* some cell has no exponent */
} print_style;

void sb_log_note_style(print_style *style, const number *n);

/* Whether a last cell is shorter than its column's format allows. */
bool sb_log_looks_cut_off(const print_style *style, const number *n);

/* Sets all of `format` but the units, from values that are still as printed. Returns false if memory runs out. */
bool sb_log_infer_formats(sb_log *log, const print_style *style);
