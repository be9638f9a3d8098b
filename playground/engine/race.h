/* Several methods that step through one scene together, beside its closed form. */
#pragma once

#include "analysis/internal/closed_form.h"
#include "analysis/internal/simulation.h"

enum { MAX_ASSIGNMENTS = 24, MAX_NAME = 16, MAX_PARTICLES = 32, MAX_LANES = 8 };

typedef struct lane {
    sb_stepping how;
    simulation running;
    sb_status status; /* a lane that has failed steps no further */
} lane;

typedef struct race {
    assignment assignments[MAX_ASSIGNMENTS];
    char names[MAX_ASSIGNMENTS][MAX_NAME];
    double values[MAX_ASSIGNMENTS][MAX_PARTICLES];
    size_t assignment_count;

    scene posed;
    scene_error error;
    exact_path paths[MAX_PARTICLES];
    sb_state truth[MAX_PARTICLES];

    lane lanes[MAX_LANES];
    size_t lane_count;
    double dt;
    uint64_t steps;
} race;

static inline double race_time(const race *heat)
{
    return (double)heat->steps * heat->dt;
}
