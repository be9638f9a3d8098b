#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase frame_friction_step(phase s, real t, real h, field f)
{
    return push_then_damp(s, t, h, f, keep_exponential);
}

static const sb_method frame_friction_method = {
    ENGINE_RULE("v' = (v + h*b)*exp(-h*c)"),
    .name = "frame-friction",
    .summary = "the hand-written rule: v += gravity; v *= friction",
    .source = "common practice in games without a physics engine",
    .advice = "To predict a loop that multiplies the velocity by a constant each frame. With --dt 1 time counts "
              "frames, and that constant is --set friction.",
};
