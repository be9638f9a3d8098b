#pragma once

#include "analysis/scene.h"
#include "cli/input/options.h"

/* Applies --set, --vary and the formulas to a problem, or fails with a message that points at the fault. */
void pose(const problem *kind, const options *all, scene *posed);
