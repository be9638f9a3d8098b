#pragma once

#include "analysis/internal/scene.h"
#include "cli/input/options.h"

/* All of --set and --vary, the scenario's before the command line's. */
assignment_list assignments_of(const options *all);

/* Applies --set, --vary and the formulas to a problem, or fails with a message that points at the fault. */
void read_scene(const problem *kind, const options *all, scene *world);
