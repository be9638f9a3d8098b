#pragma once

/* Average velocity: Euler's step for the velocity, and the mean of old and new for the position. */
INLINE phase trapezoid_step(phase s, real t, real h, field f)
{
    const vec v = add_scaled(s.v, h, accel(f, t, s.x, s.v));
    return (phase){.x = add_scaled(s.x, h / 2, add(s.v, v)), .v = v};
}

static const sb_method trapezoid_method = {
    EXPLICIT_METHOD,
    .name = "trapezoid",
    .aliases = "average-velocity",
    .summary = "move with the average of the old and new velocity",
    .update = "a = f(t, x, v)\n"
              "v' = v + h*a\n"
              "x' = x + h*(v + v')/2",
    .source = "the equations of uniformly accelerated motion",
    .advice = "Exact under a constant force, so a jump is the same at every tick rate; only first order under any "
              "other. Three methods are called trapezoid: this one averages only the velocity, heun averages both "
              "slopes after a trial step, and implicit-trapezoid solves for the slopes at the step's end.",
    .order = 1,
    .evaluations = 1,
};
