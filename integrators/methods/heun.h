#pragma once

/* Heun: take an Euler step on trial, then the mean of the slopes at both ends. */
INLINE phase heun_step(phase s, real t, real h, field f)
{
    const vec a = accel(f, t, s.x, s.v);
    const vec v_end = add_scaled(s.v, h, a);
    const vec a_end = accel(f, t + h, add_scaled(s.x, h, s.v), v_end);
    return (phase){.x = add_scaled(s.x, h / 2, add(s.v, v_end)), .v = add_scaled(s.v, h / 2, add(a, a_end))};
}

static const sb_method heun_method = {
    EXPLICIT_METHOD,
    .name = "heun",
    .aliases = "explicit-trapezoid",
    .summary = "an Euler step on trial, then the mean of both slopes",
    .update = "a = f(t, x, v)\n"
              "v_e = v + h*a\n"
              "a_e = f(t + h, x + h*v, v_e)\n"
              "x' = x + h*(v + v_e)/2\n"
              "v' = v + h*(a + a_e)/2",
    .source = "Heun, Zeitschrift fuer Mathematik und Physik 45, 23 (1900)",
    .advice = "Like euler-richardson, but it needs the force only at whole ticks. It is not trapezoid, which "
              "averages only the velocity, nor implicit-trapezoid, which solves for the slopes at the step's end.",
    .order = 2,
    .evaluations = 2,
};
