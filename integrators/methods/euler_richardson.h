#pragma once

/* Euler-Richardson: step with the slopes found half a step ahead. */
INLINE phase euler_richardson_step(phase s, real t, real h, field f)
{
    const vec x_mid = add_scaled(s.x, h / 2, s.v);
    const vec v_mid = add_scaled(s.v, h / 2, accel(f, t, s.x, s.v));
    return (phase){.x = add_scaled(s.x, h, v_mid), .v = add_scaled(s.v, h, accel(f, t + h / 2, x_mid, v_mid))};
}

static const sb_method euler_richardson_method = {
    EXPLICIT_METHOD,
    .name = "euler-richardson",
    .aliases = "midpoint",
    .summary = "step with the slopes found half a step ahead",
    .update = "a = f(t, x, v)\n"
              "x_m = x + h*v/2\n"
              "v_m = v + h*a/2\n"
              "x' = x + h*v_m\n"
              "v' = v + h*f(t + h/2, x_m, v_m)",
    .source = "Runge, Mathematische Annalen 46, 167 (1895)",
    .advice = "The simplest method that stays second order with drag. Undamped springs slowly gain energy.",
    .order = 2,
    .evaluations = 2,
};
