#pragma once

#include "integrators/methods/engine_rules.h"

INLINE phase godot_step(phase s, real t, real h, field f)
{
    return damp_then_push(s, t, h, f, keep_linear);
}

static const sb_method godot_method = {
    ENGINE_RULE("v' = v*max(0, 1 - h*c) + h*b"),
    .name = "godot",
    .summary = "Godot: multiply by 1 - hc, then add the force",
    .source = "Godot version 4, GodotBody3D::integrate_forces",
    .advice = "To predict a body in free flight in Godot Physics, or under the Godot Jolt extension, which follows "
              "this rule and not jolt's. Godot adds the project's default damping to the body's: c is their sum. "
              "The engine's speed cap is not modelled.",
};
