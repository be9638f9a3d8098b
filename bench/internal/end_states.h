/* Whether a method takes the timed particles to where they should be. Code that skips work is quick, so a time means
 * nothing without this.
 *
 * All the particles are stepped as they were timed, at dt, dt/2, dt/4 and so on, and each is compared with its own true
 * end. The largest error must fall as fast as the order says. Walls and snapping are the stepper's work, and are left
 * out. The run is cut short where it would be slow, or where an error would say nothing: past a jump in the force, or
 * once chaos has set in. */
#pragma once

#include "bench/internal/workload.h"

typedef enum end_verdict {
    ENDS_RIGHT,
    ENDS_WRONG,
    ENDS_UNKNOWN /* no part of the run is smooth enough, rounding hides the motion, or the slope does not settle */
} end_verdict;

typedef struct end_check {
    end_verdict verdict;
    double t;     /* at which the ends were compared */
    double dt;    /* the shortest that was tried; the rest is of that run */
    double slope; /* of log error on log dt; NaN if the error is not finite */
    size_t worst; /* the particle with the largest error, as a share of the way that it should have gone */
    double share; /* that share */
    size_t unmoved, first_unmoved; /* particles that should have moved, and are where they started */
    bool sees_motion;              /* some particle goes well beyond what rounding could hide */
} end_check;

/* Returns SB_NO_MEMORY, or the failure of the candidate's stepper. */
sb_status check_end_states(const workload *load, const candidate *entry, int order, end_check *result);
