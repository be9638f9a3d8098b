#pragma once

#include "integrators/methods/splitting.h"

/* Seven leapfrogs whose third- and fifth-order errors cancel. Neighbouring half drifts are merged. */
INLINE phase yoshida6_step(phase s, real t, real h, field f)
{
    const double w1 = -1.17767998417887;
    const double w2 = 0.235573213359357;
    const double w3 = 0.784513610477560;
    const double w0 = 1 - 2 * (w1 + w2 + w3);
    const double drift[] = {w3 / 2,        (w3 + w2) / 2, (w2 + w1) / 2, (w1 + w0) / 2,
                            (w0 + w1) / 2, (w1 + w2) / 2, (w2 + w3) / 2, w3 / 2};
    const double kick[] = {w3, w2, w1, w0, w1, w2, w3};
    return drift_and_kick(s, t, h, f, drift, kick, 7);
}

static const sb_method yoshida6_method = {
    EXPLICIT_METHOD,
    .name = "yoshida6",
    .summary = "seven leapfrogs composed to sixth order",
    .update = "leapfrog steps of h*(w3, w2, w1, w0, w1, w2, w3)\n"
              "w1 = -1.17767998417887, w2 = 0.235573213359357, w3 = 0.784513610477560\n"
              "w0 = 1 - 2*(w1 + w2 + w3)",
    .source = "Yoshida, Physics Letters A 150, 262 (1990), solution A",
    .advice = "For errors near round-off over long runs without drag.",
    .order = 6,
    .order_with_velocity = 1,
    .evaluations = 7,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE,
};
