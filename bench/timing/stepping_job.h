/* A candidate as a job for the sampler. */
#pragma once

#include "bench/aos.h"
#include "bench/timing/segments.h"

typedef struct stepping_job {
    const population *crowd;
    candidate *entry;
    const sb_particles *pattern; /* in the candidate's precision */
    void *block;                 /* shared with the other jobs; at least block_bytes long */
    bool subnormal_run;          /* from meets_subnormals; may be left false */

    sb_particles particles;
    sb_stepper *stepper;
    aos_stepper aos;
    uint64_t first_step, steps_taken;

    /* Only where the steps of the run differ in cost. */
    run_sample sample;
    const segment *part;       /* the one selected */
    uint64_t evaluations_seen; /* by the stepper, when that part began */
    double evaluations;        /* of this sample's parts, each by its weight */
    size_t parts_run;
} stepping_job;

/* Room for the particles, their carried values and their own parameters. */
double block_bytes(const population *crowd, const candidate *entry);

sb_stepper_def stepper_def_of(const population *crowd, const candidate *entry);

/* Whether a run that is otherwise even decays into subnormal numbers, which slow many CPUs. Takes a pilot run. */
bool meets_subnormals(const stepping_job *job);

timed_job describe_stepping(stepping_job *job);
