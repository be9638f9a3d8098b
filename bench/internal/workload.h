/* Times methods on arrays of particles. */
#pragma once

#include <math.h>

#include <stepbench/stepper.h>

#include "bench/internal/sampler.h"

typedef enum layout { LAYOUT_SOA, LAYOUT_AOS } layout;

/* What every candidate steps. Timed particles cycle through the starts, with a seeded spread about each. */
typedef struct population {
    sb_force force;
    sb_walls walls;
    double snap;
    const sb_state *starts;
    size_t start_count;
    /* Where not NULL, a parameter's value for each start, `varied_stride` doubles apart. */
    const double *varied[SB_MAX_PARAMETERS];
    size_t varied_stride;
} population;

/* For particle `index` of the pattern. */
static inline double varied_value(const population *crowd, size_t slot, size_t index)
{
    return crowd->varied[slot][index % crowd->start_count * crowd->varied_stride];
}

/* In a step, to size a burst by. A method that declares none is taken to solve an equation. */
static inline double evaluations_expected(const sb_method *method)
{
    return method->evaluations > 0 ? method->evaluations : 50;
}

static inline bool any_wall(const sb_walls *walls)
{
    for (int axis = 0; axis < 3; axis++)
        if (isfinite(walls->min[axis]) || isfinite(walls->max[axis]))
            return true;
    return false;
}

typedef enum limit { LIMIT_ARITHMETIC, LIMIT_DIVIDER, LIMIT_MEMORY, LIMITS } limit;

typedef struct roofline {
    double ns[LIMITS]; /* per particle-step, if that limit were the only one */
    limit binding;
    double share_pct; /* of the binding limit's speed that the candidate reaches */
    bool partial;     /* only a part of its arithmetic could be counted, so the share is a lower bound */
} roofline;

typedef struct candidate {
    const sb_method *method;
    size_t particles;
    sb_precision precision;
    sb_isa isa;
    sb_math math;
    sb_mode mode;
    int threads;
    layout layout;
    double dt;
    uint64_t steps; /* of the problem's run, at least 1; only states that this run meets are timed */

    sb_status status;
    timing timing;
    sb_isa isa_used;
    int threads_used;             /* the fewest that any sample ran on */
    double evaluations, contacts; /* per particle-step */
    bool saw_subnormal, saw_non_finite;
    roofline roof;
} candidate;

typedef struct bench_def {
    sampler_def sampler;
    bool roofline;
} bench_def;

/* SB_OK, or what sb_stepper_create would say. AoS kernels exist only for the explicit methods under a built-in force
 * with shared parameters, and without walls. */
sb_status check_candidate(const population *crowd, const candidate *entry);

/* The most that time_candidates holds at once, apart from a few megabytes. */
double bytes_to_time(const population *crowd, const candidate *entries, size_t count);

/* Fills in the second half of each candidate. They share one block of memory, so that none is luckier with its pages.
 */
sb_status time_candidates(const population *crowd, candidate *entries, size_t count, const bench_def *def);
