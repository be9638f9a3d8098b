#pragma once

#include <math.h>

#include <stepbench/stepper.h>

static inline bool any_wall(const sb_walls *walls)
{
    for (int axis = 0; axis < 3; axis++)
        if (isfinite(walls->min[axis]) || isfinite(walls->max[axis]))
            return true;
    return false;
}
