#pragma once

/* Classical Runge-Kutta. The slopes of the position are the stage velocities, so its weighted sum
 * (v + 2 v2 + 2 v3 + v4)/6 equals v + h (a1 + a2 + a3)/6, which shares terms with the velocity's sum. */
INLINE phase rk4_step(phase s, real t, real h, field f)
{
    const vec a1 = accel(f, t, s.x, s.v);
    const vec v2 = add_scaled(s.v, h / 2, a1);
    const vec a2 = accel(f, t + h / 2, add_scaled(s.x, h / 2, s.v), v2);
    const vec v3 = add_scaled(s.v, h / 2, a2);
    const vec a3 = accel(f, t + h / 2, add_scaled(s.x, h / 2, v2), v3);
    const vec a23 = add(a2, a3);
    const vec a123 = add(a1, a23);
    const vec a4 = accel(f, t + h, add_scaled(s.x, h, v3), add_scaled(s.v, h, a3));
    return (phase){.x = add_scaled(s.x, h, add_scaled(s.v, h / 6, a123)),
                   .v = add_scaled(s.v, h / 6, add(add(a123, a23), a4))};
}

static const sb_method rk4_method = {
    EXPLICIT_METHOD,
    .name = "rk4",
    .summary = "classical Runge-Kutta: a weighted mean of four slopes",
    .update = "a1 = f(t, x, v)\n"
              "v2 = v + h*a1/2;  a2 = f(t + h/2, x + h*v/2, v2)\n"
              "v3 = v + h*a2/2;  a3 = f(t + h/2, x + h*v2/2, v3)\n"
              "v4 = v + h*a3;    a4 = f(t + h, x + h*v3, v4)\n"
              "x' = x + h*(v + 2*v2 + 2*v3 + v4)/6\n"
              "v' = v + h*(a1 + 2*a2 + 2*a3 + a4)/6",
    .source = "Kutta, Zeitschrift fuer Mathematik und Physik 46, 435 (1901)",
    .advice = "The default when accuracy matters and the force is smooth. Over very many orbits it loses energy, "
              "where a symplectic method does not.",
    .order = 4,
    .evaluations = 4,
};
