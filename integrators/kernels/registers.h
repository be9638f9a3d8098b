/* The methods' language where a vec is three registers, the force is inlined, and a step is taken in one go. */
#pragma once

#include "integrators/kernels/force.h"

typedef const parameters *field;

typedef struct vec {
    triple value;
    field in;
    triple drag; /* the acceleration of a particle with this velocity, where TRACKS_DRAG */
} vec;

#include "integrators/methods/language.h"

/* Linear drag at v + s b is the drag at v, less c s b. That is one fused operation, where forming the velocity and
 * then the force is two. */
enum { TRACKS_DRAG = FAST_MATH && FORCE_KIND == SB_FORCE_LINEAR_DRAG }; /* NOLINT(misc-redundant-expression) */

INLINE vec vec_of(field f, triple value)
{
    return (vec){value, f, TRACKS_DRAG ? force_at(f, 0, value, value) : value};
}

INLINE vec add(vec a, vec b)
{
    return vec_of(a.in, plus(a.value, b.value));
}

INLINE vec scaled(real s, vec a)
{
    return vec_of(a.in, times(s - (coef){0}, a.value));
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    vec sum = add(a, scaled(s, b));
    if (TRACKS_DRAG)
        sum.drag = plus(a.drag, times(-a.in->c * s, b.value));
    return sum;
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    return vec_of(f, undamped_force_at(f, t, x.value, v.value));
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    return vec_of(f, TRACKS_DRAG ? v.drag : force_at(f, t, x.value, v.value));
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)t;
    return LINEARLY_DAMPED ? vec_of(f, times(coef_map(rule, h * f->c), v.value)) : v;
}
