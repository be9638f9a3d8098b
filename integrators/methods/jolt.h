#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase jolt_step(phase s, real t, real h, field f)
{
    return push_then_damp(s, t, h, f, keep_linear);
}

static const sb_method jolt_method = {
    ENGINE_RULE("v' = (v + h*b)*max(0, 1 - h*c)"),
    .name = "jolt",
    .aliases = "physx",
    .summary = "Jolt and PhysX: add the force, then multiply by 1 - hc",
    .source = "Jolt Physics version 5, MotionProperties::ApplyForceTorqueAndDragInternal; PhysX versions 4 and 5, "
              "bodyCoreComputeUnconstrainedVelocity",
    .advice = "To predict a body in free flight in Jolt or PhysX. Its terminal speed falls with the tick rate. For "
              "the Godot Jolt extension, choose godot. The engines' speed caps are not modelled.",
};
