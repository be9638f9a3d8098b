/* -k x - c v + (f cos(omega t), 0, 0) */
#pragma once

#include "integrators/kernels/lanes.h"

#define FORCE_KIND SB_FORCE_SPRING
enum { LINEARLY_DAMPED = true };

INLINE triple undamped_force_at(const parameters *p, real t, triple x, triple v)
{
    (void)v;
    const coef drive = p->f * coef_map(LIBM(cos), p->omega * t);
    return (triple){drive - p->k * x.x, -p->k * x.y, -p->k * x.z};
}
