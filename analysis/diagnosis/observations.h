/* Private to this folder: how exactly a log gives its numbers, and other small parts that its files share. */
#pragma once

#include "analysis/internal/diagnosis.h"

/* Past this many rows, work is shared among the methods or left out, to keep a diagnosis quick. */
enum { LONG_LOG = 20000 };

typedef struct interval {
    double low, high;
} interval;

/* Roughly how far it may be from a true run of its program: its rounding, round-off, and the effect of a rounded time.
 * This only weighs and ranks, and never decides a match. The row must not be the first. */
double sb_cell_uncertainty(const observations *data, const timeline *times, int k, size_t row);

/* How far the printed time from the first row to this one may be from the sum of the steps. `drift` gathers the
 * round-off of a running sum: start it at 0, and pass it for each row in turn. */
double sb_time_uncertainty(const timeline *times, size_t row, double *drift);

/* Whether the column's first `rows` numbers could be printed floats. */
bool sb_column_may_be_f32(const sb_log *log, log_column column, size_t rows);

/* Whether the numbers have digits enough to show that they are floats, and not merely that they could be. */
bool sb_digits_show_f32(const observations *data);

/* Whether the force depends on the time. A plug-in's force counts, since it might. */
bool sb_force_reads_clock(const scene *world);

bool sb_force_jumps_in_time(const scene *world);

/* These distances are taken over the variables that the log has. They are infinite if one is not finite. */
double sb_distance_to_row(const observations *data, const double *state, size_t row);
double sb_logged_distance(const observations *data, const double *one, const double *other);

/* Makes a replay go on from the given row and state. */
void sb_replay_place(replay *run, size_t row, const double *state);

/* Roughly what a replay of so many rows costs, in steps of one particle by a method with two evaluations. */
double sb_cost_of_rows(const observations *data, const hypothesis *tried, size_t rows);

/* How many of the first components have walls to heed. */
static inline int walled(const observations *data)
{
    return data->walled ? (int)walled_axes(data->world) : 0;
}

/* The distance to the nearer wall. It is negative beyond a wall, and infinite on an axis that has none. */
static inline double gap_to_wall(const observations *data, int axis, double x)
{
    const double *p = data->world->particles->value;
    return fmin(x - p[SLOT_XMIN + axis], p[SLOT_XMAX + axis] - x);
}
