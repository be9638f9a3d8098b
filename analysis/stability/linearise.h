/* Private to this folder: a force's derivatives at a scene's start. */
#pragma once

#include <gsl/gsl_matrix.h>

#include "analysis/internal/scene.h"

/* Fills in a row for each result of the force, and a column for each number of the first group's state, with the
 * positions first. Returns SB_UNSUPPORTED where there is no derivative, or SB_NO_MEMORY. */
sb_status sb_linearise(const scene *world, gsl_matrix *jacobian, double *stated_c);
