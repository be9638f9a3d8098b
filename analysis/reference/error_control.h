/* GSL's rk8pd or bsimp under error control, as a method: it covers whatever step it is given in as many of its own as
 * it needs. As a method it meets walls exactly as the others do.
 *
 * GSL's own controller is not used: its absolute tolerance would depend on the units, it accepts a NaN, and it takes
 * the force's round-off for an error that shorter steps could cure. */
#pragma once

#include <float.h>

#include "analysis/internal/reference.h"
#include "analysis/reference/friction.h"
#include "analysis/reference/stiff.h"

typedef enum gsl_choice {
    RK8PD_UNLESS_STIFF, /* it fails, with the cause STIFF, where bsimp is likely to be much quicker */
    RK8PD,
    BSIMP
} gsl_choice;

/* The error in velocity is relative to the speed, but to no less than this share of the top speed so far. Otherwise a
 * body that comes to rest would need ever shorter steps. */
static const double LEAST_SPEED_SHARE = 0.05;

/* What the controller has learnt about one group's motion. */
typedef struct controller_memory {
    double next_h;  /* the length to try */
    uint64_t steps; /* tried so far */
    uint64_t stiffness_tests;
    double top_speed;
    double force_variation; /* how much the force changes with time alone */
    bool sticks;            /* dry friction has held a coordinate */
} controller_memory;

/* What the method's `user` points to. It serves one stepper at a time. */
typedef struct adaptive_control {
    sb_scheme scheme;
    integrator running;
    evaluator *force;
    no_reference_cause failure; /* of the last step that failed */
    gsl_system system;
    gsl_choice choice;
    stiff_stepper *stiff; /* only for BSIMP */
    dry_friction friction;
    double *before; /* the state before a trial step */
    double *probe;  /* a state, and room for two accelerations */

    double t_end;
    double tolerance; /* for one step, relative to the size of the position and of the velocity */
    controller_memory memory;
    /* Set it to 0 before a step of the stepper. It then gets the `next_h` of the step that ignores the walls, which
     * still follows the force on a coordinate that a wall holds. */
    double free_h;
    /* Whether a rejected step is tried again with a shorter one, or fails the whole step, and whether it has done so.
     */
    enum { REJECTION_RETRIES, REJECTION_FAILS, REJECTION_FAILED } rejection;
} adaptive_control;

/* False when out of memory. The control may be freed either way. */
bool sb_adaptive_alloc(adaptive_control *control, state_shape shape, size_t group, gsl_choice choice);
void sb_adaptive_free(adaptive_control *control);

/* Its steps fail with SB_NO_REFERENCE where the force is not finite, or the work has no end in sight. */
sb_method sb_adaptive_method(adaptive_control *control);

/* A step this short is taken whatever its error: the force jumps there. A stiff motion may start with a transient that
 * is briefer than a rounding of t_end. */
static inline double shortest_step(const adaptive_control *control, double t)
{
    return 4 * DBL_EPSILON * (control->stiff ? fmax(t, 1e-9 * control->t_end) : control->t_end);
}
