/* Times several jobs against each other on a machine whose speed drifts: each is warmed up and calibrated, and then
 * they take turns, one short sample each, in an order that is shuffled for every round. */
#pragma once

#include <stepbench/base.h>

#include "bench/counters.h"

enum { MAX_ROUNDS = 61 };

/* All figures are per item and step. */
typedef struct timing {
    double ns;         /* the median of the samples */
    double spread_pct; /* their interquartile range, as a share of the median */
    double samples[MAX_ROUNDS];
    int rounds;
    uint64_t steps;          /* in one burst */
    uint64_t bursts;         /* in one sample */
    double events[COUNTERS]; /* NaN where they cannot be counted */
} timing;

/* A sample is `open`, then bursts of `restore` and `run`, then `close`. Only `run` is timed, and only it is required.
 */
typedef struct timed_job {
    void *self;
    sb_status (*open)(void *self);
    sb_status (*restore)(void *self);
    sb_status (*run)(void *self, uint64_t steps);
    void (*close)(void *self);
    double items;                  /* that a step moves */
    uint64_t min_steps, max_steps; /* in a burst, which has min_steps times a power of two, or max_steps */

    double patience; /* seconds that a burst may take, to cover more of a run whose steps differ; may be 0 */

    sb_status status; /* a job that fails leaves the race, and the others go on */
    timing timing;
} timed_job;

typedef struct sampler_def {
    double seconds;                /* to aim at, for all jobs together */
    const counters *counters;      /* may be NULL */
    void (*progress)(double done); /* may be NULL */
} sampler_def;

/* Returns SB_NO_MEMORY or SB_OK; each job has a status of its own. */
sb_status sample_jobs(timed_job *jobs, size_t count, const sampler_def *def);

double seconds_now(void);
