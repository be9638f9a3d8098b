#pragma once

#include "integrators/methods/splitting.h"

/* Blanes and Moan's SRKN6b. It opens and closes with a kick at the same place, so the two share one force. */
INLINE phase blanes_moan_step(phase s, real t, real h, field f)
{
    const double a1 = 0.245298957184271;
    const double a2 = 0.604872665711080;
    const double a3 = 0.5 - (a1 + a2);
    const double b1 = 0.0829844064174052;
    const double b2 = 0.396309801498368;
    const double b3 = -0.0390563049223486;
    const double drift[] = {a1, a2, a3, a3, a2, a1};
    const double kick[] = {b2, b3, 1 - 2 * (b1 + b2 + b3), b3, b2};

    s.v = add_scaled(s.v, h * (real)b1, s.a);
    s = drift_and_kick(s, t, h, f, drift, kick, 5);
    s.a = accel(f, t + h, s.x, s.v);
    s.v = add_scaled(s.v, h * (real)b1, s.a);
    return s;
}

static const sb_method blanes_moan_method = {
    EXPLICIT_METHOD,
    CARRIES_ACCELERATION,
    .name = "blanes-moan",
    .summary = "a six-stage symplectic method with a very small fourth-order error",
    .update = "kicks (v += b*h*f) alternate with drifts (x += a*h*v), kick first\n"
              "b = b1, b2, b3, 1 - 2*(b1 + b2 + b3), b3, b2, b1\n"
              "a = a1, a2, 1/2 - a1 - a2, 1/2 - a1 - a2, a2, a1\n"
              "b1 = 0.0829844064174052, b2 = 0.396309801498368, b3 = -0.0390563049223486\n"
              "a1 = 0.245298957184271, a2 = 0.604872665711080\n"
              "the last kick's force is the next step's first",
    .source = "Blanes and Moan, Journal of Computational and Applied Mathematics 142, 313 (2002), SRKN6b",
    .advice = "Often the cheapest way to a small error on orbits and springs without drag.",
    .order = 4,
    .order_with_velocity = 1,
    .evaluations = 6,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE | SB_METHOD_CARRIES_FOR_ANY_H,
};
