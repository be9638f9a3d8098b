/* -mu x / |x|^3 */
#pragma once

#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_CENTRAL
enum { LINEARLY_DAMPED = false, CHAINS = 4 };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)v;
    const simd pull = over_root_cubed(-p->mu - (simd){0}, length_squared(x));
    return (triple){pull * x.x, pull * x.y, pull * x.z};
}
