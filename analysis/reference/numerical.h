/* A scene's motion from GSL, at any times in order, in bounded memory.
 *
 * A knot is the end of one of the solver's own steps. Each group of particles moves from knot to knot, with the
 * controller's own step lengths, whatever is asked, so every run sees the same reference. A time between two knots is
 * reached by one more step from the first, or by a polynomial through several such steps. */
#pragma once

#include "analysis/reference/error_control.h"

typedef struct numerical numerical;

/* No step is longer than t_end/min_steps. Returns NULL when out of memory. */
numerical *sb_numerical_create(const scene *world, double t_end, gsl_choice choice, double tolerance, int min_steps);
void sb_numerical_destroy(numerical *solver);

/* For a solver that will be rewound: it keeps its knots, as far as they fit in 32 MB. */
void sb_numerical_keep_knots(numerical *solver);

/* Says how uncertain the motion is. A polynomial that is off by less may stand for it. */
void sb_numerical_allow_misfit(numerical *solver, double distance);

void sb_numerical_rewind(numerical *solver);
void sb_numerical_rewind_group(numerical *solver, size_t group);

/* Fills in the states of group `group` at time t, which must not decrease between rewinds. Returns SB_NO_REFERENCE,
 * SB_ENDLESS_IMPACTS or SB_NO_MEMORY. */
sb_status sb_numerical_at(numerical *solver, size_t group, double t, double *states);

/* Likewise, for any time between the group's latest two knots, in any order. */
sb_status sb_numerical_peek(numerical *solver, size_t group, double t, double *states);

/* Moves the group on to its next knot, and gives the time and the states there. Fails as sb_numerical_at does. */
sb_status sb_numerical_next_knot(numerical *solver, size_t group, double *t, double *states);

/* Why the last call returned SB_NO_REFERENCE. */
no_reference_cause sb_numerical_failure(const numerical *solver);
