/* The careful solver of implicit steps, in each precision. It takes one particle at a time, or all that are coupled. */
#pragma once

#include "integrators/internal/integrator.h"

integrator_maker sb_create_careful_f64, sb_create_careful_f32;
