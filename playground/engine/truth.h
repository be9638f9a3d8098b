/* A scene's true motion, at times in order: its closed form, or else an adaptive run at a tight tolerance. */
#pragma once

#include <stepbench/adaptive.h>

#include "analysis/internal/reference.h"
#include "analysis/internal/schedule.h"

enum { MAX_STATE = 24 };

typedef struct tight_run {
    sb_solver *solver;
    double state[MAX_STATE];
} tight_run;

typedef struct true_motion {
    const scene *world;
    const double *states; /* of every particle */
    const char *failure;  /* why it has ended; NULL until then */
    double uncertainty;   /* of a position, beyond round-off */
    double extent;        /* how far a model has got from its start */

    reference closed;
    tight_run fine, check;
    bool is_closed, is_checked, is_stiff;
    double t;
    uint64_t seeks, planned_seeks;
} true_motion;

/* `made` must not move. End it even if this fails. */
sb_status begin_truth(const scene *world, const schedule *plan, true_motion *made);
void end_truth(true_motion *truth);

/* From the start on, a second run finds a model's `uncertainty` and `extent`, and ends it where it is not to be
 * trusted. */
sb_status begin_checking(true_motion *truth);

void seek_truth(true_motion *truth, double t);
