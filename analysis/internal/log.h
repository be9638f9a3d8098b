/* Reads a logged trajectory from a table, in the forms that docs/logs.md lists.
 *
 * The text goes through these stages, in analysis/log/:
 *   lines.c, characters.c       bytes become lines of UTF-8 with plain punctuation
 *   cells.c, number.c, names.c  a line becomes cells, and a cell a number or a column's name
 *   find.c, header.c, roles.c   the header is found, and its columns are assigned to t, x, ..., vz
 *   read.c                      the rows are read and checked
 *   rounding.c, units.c         each column's printed precision is inferred, and its unit converted
 * A table of frame times shares the first three, and then goes to frame_names.c and frame_times.c. */
#pragma once

#include <stdio.h>

#include "integrators/internal/program.h"

/* The time, and then each place of a state. These are a particle's; a model may have more, or fewer. */
typedef int log_column;
enum { LOG_T, LOG_X, LOG_Y, LOG_Z, LOG_VX, LOG_VY, LOG_VZ, LOG_COLUMNS };

enum {
    LOG_MAX_ROWS = 20000000,
    LOG_MAX_CELLS = 2100, /* in a row */
    LOG_MAX_LINE_BYTES = 100000,
    /* These limit the text before the first row of data, between two rows, or after the last. */
    LOG_MAX_SKIPPED_LINES = 100000,
    LOG_MAX_SKIPPED_BYTES = 1000000
};

/* How a column is printed. A column of 1.25 and 100.5, in millimetres, has 4 digits, place -2 and unit 0.001. */
typedef struct log_format {
    int digits;  /* the most significant digits that any cell has */
    int place;   /* the finest digit of any cell stands for 10^place */
    double unit; /* the printed unit, in seconds and metres */
} log_format;

typedef struct sb_log {
    size_t rows;
    int columns, positions; /* that the system has, whether the table does or not */
    double
        *value[LOG_MAX_CELLS]; /* NULL for a column that the table lacks; the time and one position are always there */
    bool left_out[LOG_MAX_CELLS]; /* a velocity that is blank in the first or last rows, as video trackers leave it */
    log_format format[LOG_MAX_CELLS];
    bool assumed_radians; /* x is an angle, and the table does not state its unit */
    size_t first_line;    /* the line of the first row */
    size_t repeat_line;   /* the line of the first row whose time equals the one before, or 0 */
    double *power_of_ten; /* a table for sb_log_rounding, which is called for every cell */
} sb_log;

typedef struct sb_log_options {
    const char *columns;       /* such as "t,x,y": names the columns in order, and overrides a header; may be NULL */
    bool allow_non_finite;     /* a program that blows up prints inf or nan, and that is its result */
    bool allow_overflow;       /* the same, but only once the numbers are huge: until then, nan is a missing value */
    bool allow_repeated_times; /* few printed digits may not tell one short step from the next */
    /* For a model, whose columns go by these names exactly. The state has fewer than LOG_MAX_CELLS places. */
    const char *const *state_names;
    state_shape shape;
} sb_log_options;

/* All but the first cause concern `columns`. Only the caller knows how its user gives those, so it words that part. */
typedef enum log_cause {
    LOG_BAD_TABLE, /* the message says it all */

    /* Giving `columns` would mend these. */
    LOG_NO_HEADER,
    LOG_NO_TIME_OR_POSITION,
    LOG_AMBIGUOUS_NAMES,
    LOG_UNKNOWN_UNIT,

    /* These are faults of the `columns` given. The message is the rest of a sentence about them. */
    LOG_COLUMNS_UNUSABLE,     /* "must name t, and one of x, y and z" */
    LOG_COLUMNS_UNKNOWN_NAME, /* "\"q\" is none of t, x, ..." */
    LOG_COLUMNS_DO_NOT_FIT    /* "\"0,1\" is not a row of the 3 columns", and a `detail` */
} log_cause;

typedef struct sb_log_error {
    log_cause cause;
    size_t line; /* from 1; 0 if the fault has no line */
    char message[400];
    const char *detail; /* a static text such as ": it is too short", for LOG_COLUMNS_DO_NOT_FIT only */
} sb_log_error;

/* Returns SB_INVALID for a table that is damaged, ambiguous or past a limit, SB_FAILED if the stream cannot be read,
 * SB_UNSUPPORTED if iconv cannot convert it, or SB_NO_MEMORY. Each fills in `error`, and leaves `log` empty. */
sb_status sb_log_read(FILE *stream, const sb_log_options *options, sb_log *log, sb_log_error *error);

/* The lengths of a game's frames, as a profiler logs them. */
typedef struct frame_times {
    double *lengths; /* release them with free */
    size_t count;
    bool in_seconds;    /* the table states their unit, and they have been converted */
    bool are_intervals; /* the table has a clock's readings, and these are the times between them */
    char column[72];    /* its name, in quotes */
} frame_times;

/* `column` is the name of the one to read, or NULL to go by the usual names. Fails as sb_log_read does. The causes
 * LOG_NO_HEADER and LOG_AMBIGUOUS_NAMES mean that `column` could mend it. */
sb_status sb_log_read_frames(FILE *stream, const char *column, frame_times *frames, sb_log_error *error);

static inline bool is_velocity_column(const sb_log *log, log_column which)
{
    return which >= LOG_X + log->positions && which < LOG_X + 2 * log->positions;
}

void sb_log_free(sb_log *log);

/* How far a cell may be from the number that the program held: half of the last digit that its column can show. */
double sb_log_rounding(const sb_log *log, log_column column, size_t row);
