#pragma once

/* Euler: follow the slopes at the start of the step. */
INLINE phase euler_step(phase s, real t, real h, field f)
{
    return (phase){.x = add_scaled(s.x, h, s.v), .v = add_scaled(s.v, h, accel(f, t, s.x, s.v))};
}

static const sb_method euler_method = {
    EXPLICIT_METHOD,
    .name = "euler",
    .summary = "move with the old velocity, then update it",
    .update = "a = f(t, x, v)\n"
              "x' = x + h*v\n"
              "v' = v + h*a",
    .source = "Euler, Institutionum calculi integralis (1768)",
    .advice = "For teaching. It adds energy to every spring and orbit, and semi-implicit-euler costs the same.",
    .order = 1,
    .evaluations = 1,
};
