/* The reader's upper half: where the table is, which cells hold the state, and how they are printed. */
#pragma once

#include "analysis/log/text.h"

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
    char storage[LOG_MAX_LINE_BYTES + 1];
} header;

typedef struct table {
    line_reader in;
    cells row;
    header header;
    char separator;
    bool indexed;      /* each row starts with a row number that the header does not name */
    bool angles_count; /* as the position, in a header that has no other */
    source source[LOG_COLUMNS];
} table;

/* find.c: reads up to the first row and leaves it in `row`. */
bool sb_log_find_table(table *t, const char *columns);

/* find.c: refuses a line that has the wrong number of cells. */
bool sb_log_refuse_width(table *t, size_t line, span text);

/* find.c: whether the cells of `row` past the last name stand under the header's empty cells. */
bool sb_log_fits_unnamed_columns(const table *t);

/* roles.c: fills in `source` from the header, and from the tuples and units in `row`. */
bool sb_log_assign_roles(table *t);

/* rounding.c */

typedef struct print_style {
    size_t count;
    int digits, place, decimals;
    bool ragged;       /* the number of decimals varies */
    bool padded;       /* trailing zeros are kept */
    bool point_zero;   /* `20.0`, which is padding or just Python's way */
    bool plain_number; /* some cell has no exponent */
} print_style;

void sb_log_note_style(print_style *style, const number *n);

/* Whether a last cell is shorter than its column's format allows. */
bool sb_log_looks_cut_off(const print_style *style, const number *n);

/* Sets all of `format` but the units, from values that are still as printed. False if out of memory. */
bool sb_log_infer_formats(sb_log *log, const print_style style[LOG_COLUMNS]);
