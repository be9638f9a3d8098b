/* Lengths and distances. */
#pragma once

#include <math.h>
#include <stddef.h>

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

/* Likewise in any number of dimensions. With `b` NULL it is the length of `a`. */
static inline double distance_over(size_t count, const double *a, const double *b)
{
    double squared = 0;
    for (size_t i = 0; i < count; i++) {
        const double apart = b ? a[i] - b[i] : a[i];
        squared += apart * apart;
    }
    if (squared > 1e-290 && squared < 1e290)
        return sqrt(squared);
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length = hypot(length, b ? a[i] - b[i] : a[i]);
    return isnan(squared) ? HUGE_VAL : length;
}
