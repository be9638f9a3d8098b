/* A candidate with adaptive steps as a job for the sampler. A burst is the whole run of every particle. The starts are
 * repeated as they are, since one that is moved a little may need quite another number of steps. */
#pragma once

#include "bench/internal/workload.h"

enum { SOLVER_BYTES_PER_PARTICLE = 48 };

typedef struct solving_job {
    const workload *load;
    candidate *entry;
    void *block; /* shared with the other jobs; at least sb_block_bytes long */
    bool may_time_fewer;

    state_arrays particles;
    sb_force force;    /* with its parameters in the block */
    sb_solver *solver; /* the caller destroys it */
    sb_status status;  /* of the trial runs */
} solving_job;

/* As sb_check_candidate. */
sb_status sb_check_solver(const sb_stepper_def *def, const candidate *entry, const state_arrays *none,
                          sb_stepper_report *report);

/* Takes trial runs, from which it fills in the candidate's counts. */
timed_job sb_describe_solving(solving_job *job);
