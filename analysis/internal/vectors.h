/* Three doubles at a time. */
#pragma once

#include <math.h>

static inline double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Infinite if any component is not finite. */
static inline double length_of(const double a[3])
{
    const double squared = dot(a, a);
    if (squared > 1e-290 && squared < 1e290)
        return sqrt(squared);
    return isnan(squared) ? HUGE_VAL : hypot(hypot(a[0], a[1]), a[2]);
}

static inline double distance(const double a[3], const double b[3])
{
    return length_of((const double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}
