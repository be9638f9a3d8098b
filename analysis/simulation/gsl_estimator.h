/* One of GSL's steppers under GSL's own control, gsl_odeiv2_control_y_new, as gsl_odeiv2_evolve_apply would run it.
 * Only the first step's length is ours, since GSL leaves that to its caller. */
#pragma once

#include <gsl/gsl_odeiv2.h>

#include "integrators/internal/solver.h"

/* Returns SB_NO_MEMORY, and then holds nothing. */
sb_status sb_create_gsl_estimator(const gsl_odeiv2_step_type *type, const integrator_setup *given,
                                  const sb_tolerance *tolerance, error_estimator **made);
