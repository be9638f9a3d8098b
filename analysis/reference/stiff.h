/* What the reference needs for a stiff motion: a test for one, and a step of GSL's bsimp. That is Bader and Deuflhard's
 * linearly implicit midpoint rule, taken with up to 50 sub-steps and extrapolated. */
#pragma once

#include "analysis/simulation/gsl_system.h"

typedef struct stiff_stepper stiff_stepper;

/* For the particles that `system` has loaded at each step. NULL when out of memory. */
stiff_stepper *sb_stiff_stepper_create(const gsl_system *system);
void sb_stiff_stepper_destroy(stiff_stepper *self);

/* Moves a state of those particles from t to t + h, in this many equal parts. If the step fails, the state is NaN. */
void sb_stiff_step(stiff_stepper *self, double t, double h, int parts, double *state);

/* The rate of the fastest mode near a state, per time unit. `scratch` has room for three states. */
double sb_fastest_rate(const gsl_system *system, double t, const double *state, double *scratch);
