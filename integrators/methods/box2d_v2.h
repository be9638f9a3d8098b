#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase box2d_v2_step(phase s, real t, real h, field f)
{
    return push_then_damp(s, t, h, f, keep_pade);
}

static const sb_method box2d_v2_method = {
    ENGINE_RULE("v' = (v + h*b)/(1 + h*c)"),
    .name = "box2d-v2",
    .summary = "Box2D 2: add the force, then divide by 1 + hc",
    .source = "Box2D version 2.4, b2Island::Solve",
    .advice = "To predict a body in free flight in Box2D 2. Its terminal speed is right at every tick rate. The "
              "engine's speed cap is not modelled.",
};
