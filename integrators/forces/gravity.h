/* g */
#pragma once

#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_GRAVITY
enum { LINEARLY_DAMPED = false };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)x, (void)v;
    const simd zero = {0};
    return (triple){p->gx - zero, p->gy - zero, p->gz - zero};
}
