/* -mu x / |x|^3, one factor of 1/|x| at a time: |x|^3 would overflow f32 within the solar system, in metres. */
#pragma once

#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_CENTRAL
enum { LINEARLY_DAMPED = false, CHAINS = 4 };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)v;
    const simd closeness = inverse_root(length_squared(x));
    const simd pull = -p->mu * closeness * (closeness * closeness);
    return (triple){pull * x.x, pull * x.y, pull * x.z};
}
