/* Finds the methods that reproduce a logged trajectory, and measures the log's error. docs/diagnose.md describes the
 * results.
 *
 * A diagnosis takes four calls:
 *   sb_read_timeline    finds the step size behind the printed times
 *   sb_observe          pairs the log with the problem whose forces act in it
 *   sb_identify         runs every method from the first row, and compares it with each later row
 *   sb_assess_accuracy  compares the log with the true motion
 *
 * explanation.h builds on these, to find out why no method matches. */
#pragma once

#include "analysis/internal/log.h"
#include "analysis/internal/reference.h"
#include "analysis/internal/simulation.h"

/* The times of the rows (timeline.c) */

/* The ways to read a log's times, from the strictest to the loosest. */
typedef enum timing {
    TIMING_GRID, /* steps of dt, and step i starts at i*dt */
    /* The same, but a jump in the force that is within round-off of a step's edge happens on that edge, as in our own
     * runs. Under every other timing the force compares times exactly, so a jump may come a step late. */
    TIMING_GRID_EDGES,
    TIMING_SUMMED_F64, /* steps of dt, but the force sees a running sum of them, t += dt */
    TIMING_SUMMED_F32,
    TIMING_PRINTED, /* the printed times are exact */
    TIMING_FITTED,  /* a grid whose dt is somewhere from `dt_low` to `dt_high` */
    TIMING_ROUNDED  /* uneven times, each somewhere within its rounding */
} timing;

/* When the rows were computed, which the printed times only approximate. */
typedef struct timeline {
    const sb_log *log;
    timing kind;
    double dt;              /* the mean, if the times are uneven */
    double dt_low, dt_high; /* the range of steps that the printed times allow */
    size_t even_rows;       /* the rows on the grid: none, all, or all but the last if the last step is short */
    double origin;          /* the grid starts at origin + first_step*dt */
    double first_step;      /* a whole number */
    bool is_round;          /* dt is like 0.02 or 1/60, and so is unlikely to fit by chance */
    bool may_be_f32;        /* the printed times could be floats */
    bool drifts;            /* they fit the grid only as a running sum in f32 */
} timeline;

/* Returns the even grid with the simplest dt that rounds to the printed times, or else those times. Needs two rows. */
timeline sb_read_timeline(const sb_log *log);

/* Whether each time that repeats the one before is explained by steps shorter than the last printed digit. */
bool sb_timeline_explains_repeats(const timeline *times);

static inline bool is_on_grid(const timeline *times, size_t row)
{
    return row < times->even_rows && times->kind != TIMING_PRINTED && times->kind != TIMING_ROUNDED;
}

static inline double time_of_row(const timeline *times, size_t row)
{
    return is_on_grid(times, row) ? times->origin + (times->first_step + (double)row) * times->dt
                                  : times->log->value[LOG_T][row];
}

static inline double elapsed_at_row(const timeline *times, size_t row)
{
    return time_of_row(times, row) - time_of_row(times, 0);
}

static inline double step_to_row(const timeline *times, size_t row)
{
    return is_on_grid(times, row) ? times->dt : time_of_row(times, row) - time_of_row(times, row - 1);
}

/* The log and its problem (observations.c) */

/* A component, k, is a place in the state: for a particle x, y, z, vx, vy or vz. An array that lasts for one call has
 * this size, and only its first components(data) elements are used. */
enum { MOST_COMPONENTS = LOG_MAX_CELLS };

typedef struct observations {
    const sb_log *log;
    const scene *world; /* its one particle starts at the first row */
    double snap;        /* the spacing to which the program rounds its positions, or 0 */
    double coarseness;  /* 1, or more to take the rows as rounded that many times more coarsely */
    size_t finite_rows; /* the rows before the first that has overflowed */
    bool may_be_f32;    /* each number could be a printed float */
    bool walled;
    /* Our own forces count a time within round-off of a jump as on it. This version compares times exactly, as a
     * program's `if (t >= 3.7)` does. It is NULL if there is no such jump. */
    sb_formula *literal;
} observations;

/* Moves the scene's only particle to the first row. Returns the slot of a wall that the row is beyond, or -1. */
int sb_start_at_first_row(const sb_log *log, scene *world);

observations sb_observe(const sb_log *log, const scene *world, double snap);

static inline int components(const observations *data)
{
    return (int)state_size(data->world->shape);
}

/* The positions, whose velocities follow them. */
static inline int axes(const observations *data)
{
    return data->world->shape.positions;
}

static inline bool is_rate(const observations *data, int k)
{
    return is_velocity(data->world->shape, (size_t)k);
}

/* Of the variables, or of the velocities. */
static inline double length_in(const observations *data, const double *state, bool velocities)
{
    return (velocities ? velocity_distance : state_distance)(data->world->shape, state, NULL);
}

static inline void copy_components(const observations *data, double *to, const double *from)
{
    memcpy(to, from, (size_t)components(data) * sizeof *to);
}

/* Zeroed room for `count` states, one after the other. NULL when out of memory. */
static inline double *alloc_components(const observations *data, size_t count)
{
    return calloc(count, (size_t)components(data) * sizeof(double));
}

/* Returns the column of component k, or NULL if the log lacks it. */
static inline const double *logged(const observations *data, int k)
{
    return data->log->value[LOG_X + k];
}

/* How far component k of a row may be from the number that the program held. */
double sb_observed_rounding(const observations *data, int k, size_t row);

/* Running one method along the log (replay.c) */

/* One way in which the log may have been made. */
typedef struct hypothesis {
    sb_stepping how;
    timeline times;
    int substeps; /* the steps from one row to the next; 0 counts as 1 */
    /* One of many that are tried for a cause. It fails at a sudden large miss, without the work of measuring whether
     * the rounding could explain that. */
    bool is_guess;
} hypothesis;

/* A run of a hypothesis, which goes from row to row. */
typedef struct replay {
    hypothesis tried;
    simulation running;
    size_t row;
    double t; /* the time that the force sees */
    double *state;
    bool stopped; /* the method could not take a step; the state is then NaN */
} replay;

/* Starts at the first row. Fails as sb_simulation_create does, and then holds nothing. */
sb_status sb_replay_create(const observations *data, const hypothesis *tried, replay *made);

void sb_replay_destroy(replay *run);

/* Goes on to the next row, by a step that is `extra` longer than the timeline's. */
void sb_replay_step(replay *run, double extra);

/* Gives the log's state minus that of the hypothesis at one row, with 0 for a component that the log lacks. */
sb_status sb_miss_at_row(const observations *data, const hypothesis *tried, size_t row, double *miss);

/* The search (identify.c) */

typedef struct search_space {
    const sb_method *const *methods;
    size_t count;
    unsigned precisions;  /* SB_HAS_F64, SB_HAS_F32 or both */
    sb_stepping how;      /* gives the impact policy and the snap */
    bool trusts_round_dt; /* a dt like 0.02 is taken as the true one even if nothing matches, which saves time */
} search_space;

typedef struct identification {
    /* The caller's array. For each method of the search space: how many rows, from the first, it reproduces. */
    size_t *followed;
    size_t match_count;
    hypothesis best; /* the first match, in f64 if there is one; with no match, the first that goes furthest */
    size_t rows;     /* how many rows, from the first, `best` reproduces */
    /* A run in f32 is allowed more round-off, which also covers a parameter that is slightly off. So a match in f32
     * does not prove that the program used it. This says whether something else does. */
    bool f32_is_proven;
} identification;

/* Tries each method in the place of that of `asked`. Fails only as sb_simulation_create does, and then `best` names the
 * method at fault. */
sb_status sb_identify(const observations *data, const hypothesis *asked, const search_space *space,
                      identification *found);

static inline bool is_match(const observations *data, const identification *found, size_t method)
{
    return found->followed[method] == data->log->rows;
}

static inline bool precision_is_unknown(const identification *found)
{
    return found->match_count > 0 && found->best.how.precision == SB_F32 && !found->f32_is_proven;
}

/* A scene for the reference (shifted_scene.c) */

/* A reference starts at time 0, but a log may start later. This is a scene whose time 0 is the original's `start`.
 * It points into itself, so it must not be moved. */
typedef struct shifted_scene {
    scene world;
    double start;
    problem kind;
    setup particle;

    sb_force force; /* the original's */
    struct evaluator *original;
    sb_formula *formula; /* a model's, with its time shifted */
} shifted_scene;

/* `original` has one particle, and must outlive the result. Holds nothing after a failure. */
sb_status sb_shifted_scene_create(const scene *original, double start, shifted_scene *made);

void sb_shifted_scene_destroy(shifted_scene *shifted);

/* The log's error (accuracy.c) */

typedef struct log_accuracy {
    double error;      /* the largest distance from the true motion */
    bool equals_truth; /* to within the printed digits and round-off */
    bool blows_up;     /* the log overflows, or its error is far larger than the motion */

    /* The rest is measured over the first `rows_compared` rows. */
    size_t rows_compared;
    bool matches_differ;     /* more digits would tell the matching methods apart */
    bool digits_dominate;    /* the matching method is much closer to the true motion than the log is */
    const sb_method *better; /* NULL if none is much better; it runs in f64, locates impacts and does not snap */
    double gain;             /* how many times closer that method would be; infinite if it is exact */
} log_accuracy;

/* `truth` counts its time from the first row. Fails as sb_reference_seek and sb_simulation_create do. */
sb_status sb_assess_accuracy(const observations *data, const search_space *space, const identification *found,
                             reference *truth, log_accuracy *result);
