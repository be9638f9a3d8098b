/* When a log's rows were computed, which its printed times only approximate. */
#pragma once

#include "analysis/log/log.h"

typedef enum timing {
    TIMING_GRID,       /* steps of dt, and step i starts at i dt */
    TIMING_SUMMED_F64, /* steps of dt, but the force sees a running sum of them */
    TIMING_SUMMED_F32,
    TIMING_PRINTED, /* the printed times are exact */
    TIMING_FITTED,  /* a grid whose dt is somewhere from `dt_low` to `dt_high` */
    TIMING_ROUNDED  /* uneven times, each somewhere within its rounding */
} timing;

typedef struct timeline {
    const sb_log *log;
    timing kind;
    double dt; /* the mean, if the times are uneven */
    double dt_low, dt_high;
    size_t even_rows;  /* on the grid: none, all, or all but a last one that a short step leads to */
    double origin;     /* the grid starts at origin + first_step dt */
    double first_step; /* a whole number */
    bool is_round;     /* dt has two digits at most, or is a whole rate, and so is hardly a coincidence */
    bool may_be_f32;   /* the printed times could be floats */
    bool drifts;       /* they fit the grid only as a running sum in f32 */
} timeline;

/* The even grid with the simplest dt that the times round from, or else the printed times. Needs two rows. */
timeline sb_read_timeline(const sb_log *log);

/* Whether each time that repeats the one before is explained by steps shorter than the printed digits. */
bool sb_timeline_explains_repeats(const timeline *times);

/* How far the printed time from the first row to this one may be from the sum of the steps. `drift` gathers the
 * round-off of a running sum: start it at 0, and pass it for each row in turn. */
double sb_time_slack(const timeline *times, size_t row, double *drift);

static inline bool is_on_grid(const timeline *times, size_t row)
{
    return row < times->even_rows && times->kind != TIMING_PRINTED && times->kind != TIMING_ROUNDED;
}

static inline double time_of_row(const timeline *times, size_t row)
{
    return is_on_grid(times, row) ? times->origin + (times->first_step + (double)row) * times->dt
                                  : times->log->value[LOG_T][row];
}

/* The step that leads to a row. */
static inline double step_to_row(const timeline *times, size_t row)
{
    return is_on_grid(times, row) ? times->dt : time_of_row(times, row) - time_of_row(times, row - 1);
}
