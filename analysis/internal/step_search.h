/* Finds the longest step, or the loosest rtol, at which a method meets a tolerance. */
#pragma once

#include "analysis/internal/measurement.h"

typedef enum search_outcome {
    SEARCH_MET,
    SEARCH_TOO_MANY_STEPS,
    SEARCH_ROUND_OFF,       /* takes over before the tolerance is reached */
    SEARCH_BELOW_REFERENCE, /* the reference is not certain enough to tell */
    SEARCH_OUTCLASSED,      /* the caller has called the search off */
} search_outcome;

typedef struct search_def {
    double tolerance;
    double tick;        /* if not 0, dt must be this divided by a whole number */
    uint64_t max_steps; /* of a run */
    double atol;        /* for adaptive steps; NaN to keep it equal to rtol */
    /* May be NULL. It is told that at least this many steps are needed, each like those of `run`, and returns whether
     * the search should go on. */
    bool (*is_worth)(void *self, const measurement *run, double steps);
    void *self;
    bool has_rival; /* so that a long search is likely to be called off */
} search_def;

static inline bool is_worth_going_on(const search_def *def, const measurement *run, double steps)
{
    return !def->is_worth || def->is_worth(def->self, run, steps);
}

typedef struct search_result {
    search_outcome outcome;
    measurement run;        /* the one that meets the tolerance, or else the best that was seen */
    double estimated_steps; /* where the search was not finished, from the slope; NaN if there is no clean slope */
    bool is_exact;          /* the error is round-off at every step, so any will do */
} search_result;

/* The dt that it gives meets the tolerance. So do at least 16 between it and its half, and its further halves until
 * they follow the motion or meet round-off. One that is 5% longer, or has one sub-step fewer, has failed. */
sb_status sb_find_step(reference *truth, const sb_stepping *how, const search_def *def, search_result *result);

/* Likewise for adaptive steps. The rtol that it gives meets the tolerance, and so do its tenth and 16 in between, as
 * far as the precision allows. */
sb_status sb_find_tolerance(reference *truth, const sb_stepping *how, const search_def *def, search_result *result);

/* The run with `substeps` steps to the tick, or with fewer where more would only add round-off. */
sb_status sb_find_least_error(reference *truth, const sb_stepping *how, double tick, double substeps,
                              measurement *best);
