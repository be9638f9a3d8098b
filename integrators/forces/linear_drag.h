/* g - c (v - w), as (g + c w) - c v: the bracket is the same at every stage. */
#pragma once

#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_LINEAR_DRAG
enum { LINEARLY_DAMPED = true };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)t, (void)x, (void)v;
    const simd zero = {0};
    return (triple){p->gx + p->c * p->wx - zero, p->gy + p->c * p->wy - zero, p->gz + p->c * p->wz - zero};
}
