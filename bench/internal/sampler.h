/* Times several jobs against each other on a machine whose speed drifts: each is warmed up and calibrated, and then
 * they take turns, one short sample each, in an order that is shuffled for every round. */
#pragma once

#include <stepbench/base.h>

#include "bench/internal/counters.h"

/* Rounds come in batches. There is one, unless a ratio must be held to a limit and is still in doubt. */
enum { MAX_BATCH_ROUNDS = 61, MAX_BATCHES = 5, MAX_ROUNDS = MAX_BATCH_ROUNDS * MAX_BATCHES };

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
 * A job whose steps differ in cost divides its burst into parts, each with a `restore` and a `run` of its own. */
typedef struct timed_job {
    void *self;
    /* Called once, first. May set the number of parts, and the steps that they stand for together. */
    sb_status (*prepare)(void *self, size_t *parts, uint64_t *steps);
    /* Makes a part the next to run, and returns the factor by which its time counts. */
    double (*select)(void *self, size_t part);
    void (*release)(void *self); /* called once, last */
    sb_status (*open)(void *self);
    sb_status (*restore)(void *self);
    sb_status (*run)(void *self, uint64_t steps);
    void (*close)(void *self);
    double items;                  /* that a step moves */
    uint64_t min_steps, max_steps; /* in a burst, which has min_steps times a power of two, or max_steps */
    const struct timed_job *rival; /* another of the jobs, whose time this one's will be divided by; or NULL */

    size_t parts;
    counter_totals counted;
    sb_status status; /* a job that fails leaves the race, and the others go on */
    timing timing;
} timed_job;

typedef struct sampler_def {
    double seconds;                /* to aim at, for all jobs together */
    const counters *counters;      /* may be NULL */
    void (*progress)(double done); /* may be NULL */
    double max_ratio; /* 0, or the limit on each job's time over its rival's; times then leave out preemption */
    bool leaves_out_preemption; /* the time for which another program had the calling thread's core */
} sampler_def;

/* Returns SB_NO_MEMORY or SB_OK; each job has a status of its own. */
sb_status sb_sample_jobs(timed_job *jobs, size_t count, const sampler_def *def);

double sb_seconds_now(void);

typedef struct time_ratio {
    double value;
    double low, high; /* the 95% interval */
} time_ratio;

/* `count` is from 1 to MAX_ROUNDS. */
double sb_median_of(const double *samples, int count);
double sb_interquartile_range(const double *samples, int count);

/* The time of `a` over that of `b`, from the pairs of samples that shared a round. */
time_ratio sb_ratio_of(const timing *a, const timing *b);

static inline bool differs_clearly(time_ratio ratio)
{
    return ratio.low > 1 || ratio.high < 1;
}

/* Whether the true ratio might be on either side of the limit. */
static inline bool is_in_doubt(time_ratio ratio, double max_ratio)
{
    return ratio.low <= max_ratio && ratio.high > max_ratio;
}
