/* A candidate as a job for the sampler. */
#pragma once

#include "bench/timing/segments.h"

typedef struct stepping_job {
    const workload *load;
    candidate *entry;
    const state_arrays *pattern; /* in the candidate's precision */
    void *block;                 /* shared with the other jobs; at least sb_block_bytes long */
    bool subnormal_run;          /* from sb_meets_subnormals; may be left false */

    state_arrays particles;
    sb_stepper *stepper;
    struct aos_stepper *aos;
    struct team *team; /* of `aos` */ /* in its place, for LAYOUT_AOS */
    uint64_t first_step, steps_taken;

    /* Only where the steps of the run differ in cost. */
    run_sample sample;
    const segment *part;       /* the one selected */
    uint64_t evaluations_seen; /* by the stepper, when that part began */
    double evaluations;        /* of this sample's parts, each by its weight */
    size_t parts_run;
} stepping_job;

/* Room for the particles, their carried values and their own parameters. */
double sb_block_bytes(const workload *load, const candidate *entry);

sb_stepper_def sb_candidate_def(const workload *load, const candidate *entry);

/* Notes in the candidate whether any of the values is subnormal, or not finite. */
void sb_inspect_values(candidate *entry, const void *values, size_t count);

static inline void record_threads(candidate *entry, int threads)
{
    if (entry->threads_used == 0 || threads < entry->threads_used)
        entry->threads_used = threads;
}

/* Whether a run that is otherwise even decays into subnormal numbers, which slow many CPUs. Takes a pilot run. */
bool sb_meets_subnormals(const stepping_job *job);

timed_job sb_describe_stepping(stepping_job *job);
