/* Adaptive steps for an implicit tableau, in each precision. They return SB_NO_MEMORY. */
#pragma once

#include "integrators/internal/solver.h"

sb_status sb_create_estimator_f64(const integrator_setup *setup, const sb_tolerance *tolerance, error_estimator **made);
sb_status sb_create_estimator_f32(const integrator_setup *setup, const sb_tolerance *tolerance, error_estimator **made);
