#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase bullet_step(phase s, real t, real h, field f)
{
    return damp_then_push(s, t, h, f, keep_exponential);
}

static const sb_method bullet_method = {
    ENGINE_RULE("v' = v*exp(-h*c) + h*b"),
    .name = "bullet",
    .summary = "Bullet: decay exponentially, then add the force",
    .source = "Bullet Physics versions 2.8x and 3, btRigidBody::applyDamping",
    .advice = "To predict a body in free flight in Bullet. Its linear damping d is --set friction=1-d, so 0.04 is "
              "friction=0.96. The engine's speed cap is not modelled.",
};
