/* The methods' language as a fused kernel means it: a vec is a few SIMD registers, and the force is inlined.
 * Include one force's file first, and set INTERLEAVE to the number of registers for each coordinate. */
#pragma once

#include "integrators/kernels/lanes.h"

typedef struct vec {
    triple part[INTERLEAVE];
} vec;

typedef const parameters *field;

#include "integrators/methods/language.h"

INLINE vec add(vec a, vec b)
{
    UNROLLED
    for (int i = 0; i < INTERLEAVE; i++)
        a.part[i] = (triple){a.part[i].x + b.part[i].x, a.part[i].y + b.part[i].y, a.part[i].z + b.part[i].z};
    return a;
}

INLINE vec times(coef s, vec a)
{
    UNROLLED
    for (int i = 0; i < INTERLEAVE; i++)
        a.part[i] = (triple){s * a.part[i].x, s * a.part[i].y, s * a.part[i].z};
    return a;
}

INLINE vec scaled(real s, vec a)
{
    return times(s - (coef){0}, a);
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    return add(a, scaled(s, b));
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    UNROLLED
    for (int i = 0; i < INTERLEAVE; i++)
        x.part[i] = undamped_force_at(f, t, x.part[i], v.part[i]);
    return x;
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    const vec undamped = undamped_accel(f, t, x, v);
    return LINEARLY_DAMPED ? add(undamped, times(-f->c, v)) : undamped;
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)t;
    return LINEARLY_DAMPED ? times(coef_map(rule, h * f->c), v) : v;
}
