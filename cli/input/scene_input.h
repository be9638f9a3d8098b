#pragma once

#include "analysis/internal/scene.h"
#include "cli/input/options.h"

/* All of --set and --vary, the scenario's before the command line's. */
assignment_list assignments_of(const options *all);

/* Applies --set, --vary and the formulas to a problem, or fails with a message that points at the fault.
 * Returns the settings, with their formulas worked out. */
assignment_list read_scene(const problem *kind, const options *all, scene *world);

/* What a formula may call, for suggestions. */
#define FUNCTION_NAMES \
    "sin cos tan atan2 exp log sqrt abs sign min max tanh asin acos atan sinh cosh pow hypot floor if"
