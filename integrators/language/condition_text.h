/* Reads a condition, in any system's names. */
#pragma once

#include "integrators/internal/condition.h"
#include "integrators/language/scope.h"

/* Adds to the scope's graph, whose inputs are the arrays of a state of this shape. Returns SB_INVALID, with `found`
 * filled in, or SB_NO_MEMORY. */
sb_status sb_read_condition(const scope *names, state_shape shape, span text, condition **made, mistake *found);
