/* Dry friction, such as -sign(vx), pushes a velocity toward zero from both sides. The body then sticks until the rest
 * of the force outweighs the friction, whereas steps of any length would chatter about zero. This gives the motion that
 * the chatter tends to (Filippov's solution). */
#pragma once

#include "analysis/simulation/gsl_system.h"

typedef struct dry_friction {
    const gsl_system *system;
    double *state;              /* for trials */
    double *forward, *backward; /* the accelerations when the coordinates at rest creep either way */
} dry_friction;

/* False when out of memory. It may be freed either way. */
bool sb_friction_alloc(dry_friction *friction, const gsl_system *system);
void sb_friction_free(dry_friction *friction);

/* Stops the coordinates of `state` that are slower than `slow` and that friction would hold, with a jump in the force
 * of more than `least_jump`. Returns whether it did. */
bool sb_friction_catch(dry_friction *friction, double t, double *state, double slow, double least_jump);

/* A gsl_system's `amend`, for a dry_friction: gives the coordinates at rest their true acceleration. */
void sb_friction_hold(void *self, double t, const double *state, double *a);
