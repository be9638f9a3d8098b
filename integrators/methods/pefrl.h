#pragma once

#include "integrators/methods/splitting.h"

/* Forest-Ruth with a fourth kick, whose freedom is spent on the smallest fifth-order error. */
INLINE phase pefrl_step(phase s, real t, real h, field f)
{
    const double xi = 0.1786178958448091;
    const double lambda = -0.2123418310626054;
    const double chi = -0.06626458266981849;
    const double drift[] = {xi, chi, 1 - 2 * (chi + xi), chi, xi};
    const double kick[] = {0.5 - lambda, lambda, lambda, 0.5 - lambda};
    return drift_and_kick(s, t, h, f, drift, kick, 4);
}

static const sb_method pefrl_method = {
    EXPLICIT_METHOD,
    .name = "pefrl",
    .summary = "position-extended Forest-Ruth-like: four tuned kicks",
    .update = "drifts (x += d*h*v) alternate with kicks (v += k*h*f), drift first\n"
              "d = xi, chi, 1 - 2*(chi + xi), chi, xi\n"
              "k = 1/2 - lambda, lambda, lambda, 1/2 - lambda\n"
              "xi = 0.1786178958448091, lambda = -0.2123418310626054, chi = -0.06626458266981849",
    .source = "Omelyan, Mryglod and Folk, Computer Physics Communications 146, 188 (2002)",
    .advice = "For long runs without drag: RK4's evaluations, a smaller error, and no energy drift.",
    .order = 4,
    .order_with_velocity = 1,
    .evaluations = 4,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE,
};
