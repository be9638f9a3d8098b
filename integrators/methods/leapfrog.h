#pragma once

/* Leapfrog: drift half a step, kick, and drift the other half. */
INLINE phase leapfrog_step(phase s, real t, real h, field f)
{
    const vec x_mid = add_scaled(s.x, h / 2, s.v);
    const vec v = add_scaled(s.v, h, accel(f, t + h / 2, x_mid, s.v));
    return (phase){.x = add_scaled(x_mid, h / 2, v), .v = v};
}

static const sb_method leapfrog_method = {
    EXPLICIT_METHOD,
    .name = "leapfrog",
    .summary = "drift half a step, kick, drift the other half",
    .update = "x_m = x + h*v/2\n"
              "v' = v + h*f(t + h/2, x_m, v)\n"
              "x' = x_m + h*v'/2",
    .source = "the drift-kick-drift form of Verlet, Physical Review 159, 98 (1967)",
    .advice = "For orbits and springs without drag: one evaluation, nothing stored, and no energy drift.",
    .order = 2,
    .order_with_velocity = 1,
    .evaluations = 1,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE,
};
