#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase box2d_step(phase s, real t, real h, field f)
{
    return damp_then_push(s, t, h, f, keep_pade);
}

static const sb_method box2d_method = {
    ENGINE_RULE("v' = v/(1 + h*c) + h*b"),
    .name = "box2d",
    .summary = "Box2D 3: divide by 1 + hc, then add the force",
    .source = "Box2D version 3, b2IntegrateVelocitiesTask",
    .advice = "To predict a body in free flight in Box2D 3. Here h is the sub-step, and there are usually four to a "
              "tick: for 60 Hz use --dt 240hz. The engine's speed cap is not modelled.",
};
