/* A condition is one comparison, such as y < 0, and an event is an instant at which it turns from false to true.
 * Nothing here knows how a step is taken, so it serves fixed steps, adaptive steps and the reference alike.
 *
 * The gap of a < b is a - b, and that of a > b is b - a. So it is positive while the condition is false. It is computed
 * in f64, whatever the precision of the state. */
#pragma once

#include <math.h>

#include "integrators/internal/job.h"
#include "integrators/internal/rules.h"

typedef struct condition {
    state_shape shape;
    program gap;              /* its inputs are the state's arrays */
    bool inclusive;           /* <= or >=, which hold at a gap of 0 */
    uint32_t parameters_used; /* a bit for each */
} condition;

/* What a run does at an event: end, or only tell of it. */
typedef enum event_action { EVENT_STOP, EVENT_AT, EVENT_ACTIONS } event_action;

/* A condition on a particle, in the names that sb_formula_create knows. Fails as that does. */
SB_INTERNAL sb_status sb_condition_create(const char *text, const char *const names[], int name_count, condition **made,
                                          sb_formula_error *error);

/* Accepts NULL. */
SB_INTERNAL void sb_condition_destroy(condition *when);

/* The condition at one end of a step. */
typedef struct gap_sample {
    double gap;
    double rate; /* of the gap, per time unit, along the motion */
    bool holds;  /* an instant later, which matters only at a gap of 0 */
} gap_sample;

/* At the start of a run, x > 0 is still false at x = 0, so that setting off into it is an event. */
static inline gap_sample as_first_sample(const condition *when, gap_sample sample)
{
    sample.holds &= sample.gap != 0 || when->inclusive;
    return sample;
}

/* Evaluates a condition. It serves one thread. */
typedef struct gap_meter gap_meter;

/* For `count` particles. The force gives the parameters, in f64, and the rate of a gap that depends on a velocity. Both
 * it and the condition must outlast the meter. NULL when out of memory. */
SB_INTERNAL gap_meter *sb_gap_meter_create(const condition *when, const sb_force *force, size_t count, bool has_walls);

/* Accepts NULL. */
SB_INTERNAL void sb_gap_meter_destroy(gap_meter *meter);

/* Samples the job's particles, with SIMD, at its `t`. Its `h` is about as long as their steps. It must hold all of them
 * if they are coupled. The arrays are the state's, and `samples` starts at the job's first particle. */
SB_INTERNAL void sb_sample_gaps(gap_meter *meter, const sb_job *job, sb_precision precision, gap_sample *samples);

/* Likewise for the group that starts at particle `first`: that one alone, or all that are coupled. `states` has one
 * particle's positions and velocities after another's. */
SB_INTERNAL void sb_sample_group(gap_meter *meter, const double *states, size_t first, double t, double h,
                                 gap_sample *samples);

/* The gap alone, of one particle in that state. */
SB_INTERNAL double sb_gap_of(gap_meter *meter, const double *state, size_t particle, double t);

/* False if a step of length h, which follows the motion, holds no event. That clears most steps.
 *
 * Between two ends on one side of 0, the gap may still cross and come back. It must then bend away from 0, and so it
 * stays on the near side of its tangents. The step is clear if neither tangent reaches 0. Where the gap turns round
 * they get twice the time, since a ball speeds up until it bounces. */
static inline bool may_hold_event(gap_sample from, gap_sample to, double h)
{
    if (from.holds != to.holds)
        return to.holds;
    const double side = from.holds ? -1 : 1;
    const double reach = side * from.rate < 0 && side * to.rate > 0 ? 2 * h : h;
    return side * (from.gap + reach * from.rate) < 0 || side * (to.gap - reach * to.rate) < 0 ||
           (!from.holds && isfinite(from.gap) && !isfinite(to.gap));
}

/* A step in which to look for an event. */
typedef struct event_search {
    const condition *when;
    gap_sample from, to;
    double h;
    double resolution; /* the least change in a step's length that moves the state */
    /* The gap after a step of length s from the same start, for 0 < s < h. NaN if there is no such step. */
    double (*gap_after)(void *self, double s);
    void *self;
} event_search;

/* The length, from 0 to h, of the step that ends at the event; NaN if there is none. */
SB_INTERNAL double sb_locate_event(const event_search *step);
