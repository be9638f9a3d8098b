/* One integrator on one problem, as something to experiment on. */
#pragma once

#include "cli/studies/convergence.h"

typedef struct subject {
    request *asked; /* with its reference open */
    const order_study *each;
    const sb_frames *frames; /* the request's, or those of --thorough; NULL for even steps */
} subject;

/* With the method, and on one thread, since OpenMP's do not survive a fork. */
sb_stepping stepping_of(subject tested);

/* A copy of the subject's study, with a new ladder. */
order_study *climb_again(subject tested);

/* The stepbench command that shows the subject's ladder. */
const char *converge_line(subject tested);

/* A built-in problem with settings of ours. `set` is as for --set, and `ax` is for `custom`, or NULL. */
typedef struct own_problem {
    const char *label, *name, *set, *ax;
} own_problem;

/* The subject's method on that problem, in the same precision and math. Call close_request on the result's request. */
subject move_to(subject tested, own_problem other);

/* The first particle's states in one run. */
typedef struct trajectory {
    size_t rows;
    double *times;
    double *states;    /* NaN for what a program does not print */
    double *roundings; /* how far printing may have moved each of those */
} trajectory;

/* It ends early if a step fails, and has only the rows that a program prints. */
trajectory follow(subject tested, double dt);
