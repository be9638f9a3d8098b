#pragma once

/* Semi-implicit Euler: update the velocity first, and move with the new one. */
INLINE phase semi_implicit_euler_step(phase s, real t, real h, field f)
{
    const vec v = add_scaled(s.v, h, accel(f, t, s.x, s.v));
    return (phase){.x = add_scaled(s.x, h, v), .v = v};
}

static const sb_method semi_implicit_euler_method = {
    EXPLICIT_METHOD,
    .name = "semi-implicit-euler",
    .aliases = "euler-cromer symplectic-euler",
    .summary = "update the velocity, then move with the new one",
    .update = "a = f(t, x, v)\n"
              "v' = v + h*a\n"
              "x' = x + h*v'",
    .source = "Cromer, American Journal of Physics 49, 455 (1981)",
    .advice = "The usual choice in games: as cheap as Euler, and springs and orbits keep their energy. A jump's "
              "height still depends on the tick rate.",
    .order = 1,
    .evaluations = 1,
    .flags = SB_METHOD_SYMPLECTIC,
};
