#pragma once

/* Velocity Verlet. The new force sees Euler's estimate of the new velocity, which keeps the second order under drag. */
INLINE phase velocity_verlet_step(phase s, real t, real h, field f)
{
    const vec v_mid = add_scaled(s.v, h / 2, s.a);
    const vec x = add_scaled(s.x, h, v_mid);
    const vec a = accel(f, t + h, x, add_scaled(s.v, h, s.a));
    return (phase){.x = x, .v = add_scaled(v_mid, h / 2, a), .a = a};
}

static const sb_method velocity_verlet_method = {
    EXPLICIT_METHOD,
    CARRIES_ACCELERATION,
    .name = "velocity-verlet",
    .aliases = "verlet",
    .summary = "second order from one force evaluation, which the next step reuses",
    .update = "x' = x + h*v + h^2*a/2\n"
              "a' = f(t + h, x', v + h*a)\n"
              "v' = v + h*(a + a')/2\n"
              "a' is the next step's a",
    .source = "Swope, Andersen, Berens and Wilson, Journal of Chemical Physics 76, 637 (1982)",
    .advice = "The best value when the force is costly: exact under gravity, no energy drift, and second order even "
              "with drag. It stores an acceleration for each particle.",
    .order = 2,
    .evaluations = 1,
    .flags = SB_METHOD_SYMPLECTIC | SB_METHOD_REVERSIBLE | SB_METHOD_CARRIES_FOR_ANY_H,
};
