/* g - c |v - w| (v - w) */
#pragma once

#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_QUADRATIC_DRAG
enum { LINEARLY_DAMPED = false, CHAINS = 4 };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)x;
    const triple air = {v.x - p->wx, v.y - p->wy, v.z - p->wz};
    const simd rate = p->c * root(length_squared(air));
    return (triple){p->gx - rate * air.x, p->gy - rate * air.y, p->gz - rate * air.z};
}
