/* An implicit method in each precision. sb_create_implicit chooses between them. */
#pragma once

#include "integrators/internal/integrator.h"

integrator_maker sb_create_implicit_f64, sb_create_implicit_f32;
