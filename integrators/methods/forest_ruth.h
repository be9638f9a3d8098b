#pragma once

#include "integrators/methods/splitting.h"

/* Three leapfrogs, the middle one backwards, so that their third-order errors cancel: 2 theta^3 + (1 - 2 theta)^3 = 0.
 * Neighbouring half drifts are merged. */
INLINE phase forest_ruth_step(phase s, real t, real h, field f)
{
    const double theta = 1.3512071919596576340; /* 1/(2 - cbrt 2) */
    const double drift[] = {theta / 2, (1 - theta) / 2, (1 - theta) / 2, theta / 2};
    const double kick[] = {theta, 1 - 2 * theta, theta};
    return drift_and_kick(s, t, h, f, drift, kick, 3);
}

static const sb_method forest_ruth_method = {
    EXPLICIT_METHOD,
    .name = "forest-ruth",
    .aliases = "yoshida4",
    .summary = "three leapfrogs whose errors cancel",
    .update = "leapfrog steps of theta*h, (1 - 2*theta)*h and theta*h\n"
              "theta = 1/(2 - 2^(1/3))",
    .source = "Forest and Ruth, Physica D 43, 105 (1990)",
    .advice = "The simplest fourth-order symplectic method. pefrl is far more accurate for one more evaluation.",
    .order = 4,
    .order_with_velocity = 1,
    .evaluations = 3,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE,
};
