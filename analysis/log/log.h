/* A logged trajectory, read from a table as people have them. */
#pragma once

#include <stdio.h>

#include <stepbench/base.h>

typedef enum log_column { LOG_T, LOG_X, LOG_Y, LOG_Z, LOG_VX, LOG_VY, LOG_VZ, LOG_COLUMNS } log_column;

enum {
    LOG_MAX_ROWS = 20000000,
    LOG_MAX_CELLS = 2000, /* in a row */
    LOG_MAX_LINE_BYTES = 100000,
    LOG_MAX_IDLE_LINES = 100000, /* before the first row of data, between two rows, or after the last */
    LOG_MAX_IDLE_BYTES = 1000000
};

/* How a column is printed. `sb_log_rounding` is its reader. */
typedef struct log_format {
    int digits;  /* the most significant digits in a cell */
    int place;   /* the finest digit in a cell stands for 10^place */
    double unit; /* in seconds and metres */
} log_format;

typedef struct sb_log {
    size_t rows;
    double *value[LOG_COLUMNS]; /* NULL for a column that the table lacks; the time and one position are always there */
    bool left_out[LOG_COLUMNS]; /* a velocity that is blank in the first or last rows, as video trackers leave it */
    log_format format[LOG_COLUMNS];
    bool assumed_radians; /* x is an angle, and the table does not state its unit */
    size_t first_line;    /* of the first row */
    size_t repeat_line;   /* of the first row whose time equals the one before, or 0 */
    double *power_of_ten;
} sb_log;

typedef struct sb_log_options {
    const char *columns;       /* such as "t,x,y": names the columns in order, and overrides a header; may be NULL */
    bool allow_non_finite;     /* a program that blows up prints inf or nan, and that is its result */
    bool allow_overflow;       /* likewise, but only once the numbers have run away: until then, nan is padding */
    bool allow_repeated_times; /* few printed digits may not tell one short step from the next */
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
