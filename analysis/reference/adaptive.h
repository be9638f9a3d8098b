/* GSL's rk8pd under error control, as a method: it covers whatever step it is given in as many of its own as it needs.
 * As a method it meets walls exactly as the others do.
 *
 * GSL's own controller is not used: its absolute tolerance would depend on the units, and it accepts a NaN. */
#pragma once

#include "analysis/gsl_system.h"

/* What the method's `user` points to. */
typedef struct adaptive_control {
    gsl_system system;
    double *before; /* the state before a trial step */

    double tolerance; /* for one step, relative to the size of the position and of the velocity */
    double shortest;  /* a step this short is taken whatever its error: the force jumps there */
    double next_h;    /* the length to try */
    uint64_t steps;   /* tried so far */
    uint64_t budget;  /* for those; past it the method fails with SB_NO_REFERENCE */
} adaptive_control;

/* False when out of memory. The control may be freed either way. */
bool sb_adaptive_alloc(adaptive_control *control, size_t group);
void sb_adaptive_free(adaptive_control *control);

sb_method sb_adaptive_method(adaptive_control *control);
