/* The one writer of rows, in every format. Machine formats stream; text is held back to be laid out. */
#pragma once

#include <stdio.h>

#include "cli/base/fail.h"

typedef enum table_format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN } table_format;

enum {
    COLUMN_DATA_ONLY = 1 << 0,   /* in CSV and JSON, but not for people */
    COLUMN_PEOPLE_ONLY = 1 << 1, /* the reverse */
    COLUMN_JSON_ONLY = 1 << 2,
    COLUMN_OFF = COLUMN_DATA_ONLY | COLUMN_PEOPLE_ONLY,
    COLUMN_FOLDS = 1 << 3, /* in text, moves above the table if all rows agree */
    COLUMN_WRAPS = 1 << 4, /* in text, takes several lines; it must be the last */
    COLUMN_HEADS = 1 << 5, /* in streamed text, stands above the rows that share it */
    COLUMN_SPARE = 1 << 6  /* in text, is left out if the table would not fit a terminal; the last goes first */
};

/* Digits for people. Whole numbers are printed whole. */
enum { TEXT = 0, WHOLE = -1 };

typedef struct column {
    const char *name;
    int digits; /* significant ones, or TEXT or WHOLE */
    unsigned flags;
    const char *heading; /* for people, if not the name */
    int width;           /* if the first column has one, text streams at these widths */
} column;

typedef struct table {
    FILE *out;
    table_format format;
    const column *columns;
    size_t column_count;
    size_t rows, next_column, shown_in_row;
    bool begun;
    const char **cells; /* of text that is held back */
    size_t cell_count;
    const char *heading;
} table;

table open_table(FILE *out, table_format format, const column *columns, size_t count);

/* Before the rows: members of the JSON object. */
void put_fact(table *rows, const char *name, const char *text);
void put_number_fact(table *rows, const char *name, double value);

/* Before the rows, or after `close_table`: a paragraph for people. */
PRINTF_LIKE(2) void put_paragraph(const table *rows, const char *format, ...);

/* The cells, in order; a row ends with its last. Every column gets one, shown or not. */
void put_text(table *rows, const char *text); /* NULL is empty; the text must last until the table closes */
void put_number(table *rows, double value);   /* NaN is empty */
void put_state(table *rows, double value);    /* NaN is a value */
void put_list(table *rows, const double *values, size_t count);

void close_table(table *rows);

static inline bool is_for_people(table_format format)
{
    return format == FORMAT_TEXT || format == FORMAT_MARKDOWN;
}

static inline bool column_shows(const column *which, table_format format)
{
    const unsigned hiding = is_for_people(format) ? COLUMN_DATA_ONLY : COLUMN_PEOPLE_ONLY;
    return !(which->flags & (hiding | (format == FORMAT_JSON ? 0 : COLUMN_JSON_ONLY)));
}

static inline const char *heading_of(const column *which)
{
    return which->heading ? which->heading : which->name;
}
