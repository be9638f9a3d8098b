/* A logged trajectory, read from a table as people have them. */
#pragma once

#include <stdio.h>

#include <stepbench/base.h>

typedef enum log_column { LOG_T, LOG_X, LOG_Y, LOG_Z, LOG_VX, LOG_VY, LOG_VZ, LOG_COLUMNS } log_column;

typedef struct sb_log {
    size_t rows;
    double *value[LOG_COLUMNS]; /* NULL for a column that the table lacks; the time and one position are always there */
} sb_log;

typedef struct sb_log_options {
    const char *columns;   /* such as "t,x,y": names the columns in order, and overrides a header; may be NULL */
    bool allow_non_finite; /* a program that blows up prints inf or nan, and that is its result */
} sb_log_options;

typedef struct sb_log_error {
    size_t line; /* from 1; 0 if the fault has no line */
    char message[400];
} sb_log_error;

/* Returns SB_INVALID for a table that is damaged, ambiguous or past a limit, SB_FAILED if the stream cannot be read,
 * or SB_NO_MEMORY. Each fills in `error`, and leaves `log` empty. */
sb_status sb_log_read(FILE *stream, const sb_log_options *options, sb_log *log, sb_log_error *error);

void sb_log_free(sb_log *log);

/* How far a cell may be from the number that was printed, given how its column is printed. */
double sb_log_rounding(const sb_log *log, log_column column, size_t row);
