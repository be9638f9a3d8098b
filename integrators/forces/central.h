/* -mu x / |x|^3 */
#pragma once

#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_CENTRAL
#define ROOT_OF x
enum { LINEARLY_DAMPED = false, ARM_IS_OFFSET = false };

INLINE triple force_arm(const parameters *p, triple x)
{
    (void)p;
    return x;
}

INLINE simd force_strength(const parameters *p, triple x, bool may_estimate)
{
    return over_root_cubed(-p->mu - (simd){0}, length_squared(x), may_estimate);
}

INLINE triple force_along(const parameters *p, triple x, simd pull)
{
    (void)p;
    return (triple){pull * x.x, pull * x.y, pull * x.z};
}

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)v;
    return force_along(p, x, force_strength(p, x, true));
}
