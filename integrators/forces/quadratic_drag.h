/* g - c |v - w| (v - w) */
#pragma once

#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_QUADRATIC_DRAG
#define ROOT_OF v
enum { LINEARLY_DAMPED = false, ARM_IS_OFFSET = true };

INLINE triple force_arm(const parameters *p, triple v)
{
    return (triple){v.x - p->wx, v.y - p->wy, v.z - p->wz};
}

INLINE simd force_strength(const parameters *p, triple air, bool may_estimate)
{
    (void)p;
    return root(length_squared(air), may_estimate);
}

INLINE triple force_along(const parameters *p, triple air, simd speed)
{
    const simd rate = p->c * speed;
    return (triple){p->gx - rate * air.x, p->gy - rate * air.y, p->gz - rate * air.z};
}

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)x;
    const triple air = force_arm(p, v);
    return force_along(p, air, force_strength(p, air, true));
}
