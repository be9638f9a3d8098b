/* Several methods that step through one scene together, beside its true motion. */
#pragma once

#include "analysis/internal/simulation.h"
#include "playground/engine/truth.h"

enum { MAX_ASSIGNMENTS = 64, MAX_PARTICLES = 32, MAX_LANES = 8 };

typedef struct lane {
    sb_stepping how;
    simulation running;
    const char *failure; /* a lane that has failed steps no further */
    double largest_error;
} lane;

typedef struct race {
    assignment assignments[MAX_ASSIGNMENTS];
    char names[MAX_ASSIGNMENTS][MAX_NAME_LENGTH + 1];
    double values[MAX_ASSIGNMENTS][MAX_PARTICLES];
    size_t assignment_count;

    char *model_text;
    scene posed;
    scene_error error;
    true_motion truth;

    lane lanes[MAX_LANES];
    size_t lane_count;
    schedule plan;
    uint64_t steps;
} race;

static inline double race_time(const race *heat)
{
    return time_after(&heat->plan, heat->steps);
}

/* A row is a particle's state, its invariants, and its error. */
static inline size_t row_size(const race *heat)
{
    return state_size(heat->posed.shape) + invariant_count(&heat->posed) + 1;
}

/* `states` are every particle's, at the time t that the truth has reached. Without a truth the error is NaN. */
void fill_row(const race *heat, size_t particle, double t, const double *states, double *row);
