/* A candidate as a job for the sampler. */
#pragma once

#include "bench/aos.h"
#include "bench/workload.h"

typedef struct stepping_job {
    const population *crowd;
    candidate *entry;
    const sb_particles *pattern; /* in the candidate's precision */
    void *block;                 /* shared with the other jobs; at least block_bytes long */

    sb_particles particles;
    sb_stepper *stepper;
    aos_stepper aos;
    uint64_t first_step, steps_taken;
} stepping_job;

/* Room for the particles, their carried values and their own parameters. */
double block_bytes(const population *crowd, const candidate *entry);

sb_stepper_def stepper_def_of(const population *crowd, const candidate *entry);

timed_job describe_stepping(stepping_job *job);
