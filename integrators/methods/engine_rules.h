#pragma once

/* Game engines use semi-implicit Euler, but treat the force's linear damping -c v apart from the rest of it, b. They
 * differ in how they approximate exp(-h c), and in whether they damp before or after they add h b. */

static inline real keep_pade(real hc)
{
    return 1 / (1 + hc);
}

static inline real keep_linear(real hc)
{
    return hc < 1 ? 1 - hc : 0;
}

static inline real keep_exponential(real hc)
{
    return LIBM(exp)(-hc);
}

INLINE phase damp_then_push(phase s, real t, real h, field f, damping_rule *keep)
{
    const vec v = add_scaled(damped(f, t, h, keep, s.v), h, undamped_accel(f, t, s.x, s.v));
    return (phase){.x = add_scaled(s.x, h, v), .v = v};
}

INLINE phase push_then_damp(phase s, real t, real h, field f, damping_rule *keep)
{
    const vec v = damped(f, t, h, keep, add_scaled(s.v, h, undamped_accel(f, t, s.x, s.v)));
    return (phase){.x = add_scaled(s.x, h, v), .v = v};
}

#define ENGINE_RULE(velocity)                                        \
    EXPLICIT_METHOD,                                                 \
        .order = 1, .evaluations = 1, .flags = SB_METHOD_SYMPLECTIC, \
        .update = "c = the force's linear damping at t;  b = f(t, x, v) + c*v\n" velocity "\nx' = x + h*v'"
