#pragma once

/* Kutta's third-order method: Simpson's rule over three slopes. */
INLINE phase rk3_step(phase s, real t, real h, field f)
{
    const vec a1 = accel(f, t, s.x, s.v);
    const vec v2 = add_scaled(s.v, h / 2, a1);
    const vec a2 = accel(f, t + h / 2, add_scaled(s.x, h / 2, s.v), v2);
    const vec v3 = add_scaled(s.v, -h, add_scaled(a1, -2, a2));
    const vec a3 = accel(f, t + h, add_scaled(s.x, -h, add_scaled(s.v, -2, v2)), v3);
    return (phase){.x = add_scaled(s.x, h / 6, add_scaled(add(s.v, v3), 4, v2)),
                   .v = add_scaled(s.v, h / 6, add_scaled(add(a1, a3), 4, a2))};
}

static const sb_method rk3_method = {
    EXPLICIT_METHOD,
    .name = "rk3",
    .summary = "Kutta's third-order method",
    .update = "a1 = f(t, x, v)\n"
              "v2 = v + h*a1/2;         a2 = f(t + h/2, x + h*v/2, v2)\n"
              "v3 = v + h*(2*a2 - a1);  a3 = f(t + h, x + h*(2*v2 - v), v3)\n"
              "x' = x + h*(v + 4*v2 + v3)/6\n"
              "v' = v + h*(a1 + 4*a2 + a3)/6",
    .source = "Kutta, Zeitschrift fuer Mathematik und Physik 46, 435 (1901)",
    .advice = "The cheapest explicit Runge-Kutta method that is stable on an undamped spring.",
    .order = 3,
    .evaluations = 3,
};
