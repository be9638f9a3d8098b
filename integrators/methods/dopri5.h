#pragma once

/* Dormand-Prince with its fifth-order weights. A fixed step needs no error estimate, and so no seventh stage. */
INLINE phase dopri5_step(phase s, real t, real h, field f)
{
    enum { STAGES = 6 };
    static const double node[STAGES] = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1};
    /* Row i leads from the start to stage i + 1; the last row leads to the end of the step. */
    static const double weight[STAGES][STAGES] = {
        {1.0 / 5},
        {3.0 / 40, 9.0 / 40},
        {44.0 / 45, -56.0 / 15, 32.0 / 9},
        {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
        {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
        {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
    };
    vec v[STAGES];
    vec a[STAGES];
    phase stage = s;
    UNROLLED
    for (int i = 0; i < STAGES; i++) {
        v[i] = stage.v;
        a[i] = accel(f, t + h * (real)node[i], stage.x, stage.v);
        vec mean_v = scaled((real)weight[i][0], v[0]);
        vec mean_a = scaled((real)weight[i][0], a[0]);
        UNROLLED
        for (int j = 1; j < STAGES; j++) {
            if (j <= i && weight[i][j] != 0) {
                mean_v = add_scaled(mean_v, (real)weight[i][j], v[j]);
                mean_a = add_scaled(mean_a, (real)weight[i][j], a[j]);
            }
        }
        stage.x = add_scaled(s.x, h, mean_v);
        stage.v = add_scaled(s.v, h, mean_a);
    }
    return stage;
}

static const sb_method dopri5_method = {
    EXPLICIT_METHOD,
    .name = "dopri5",
    .summary = "Dormand-Prince with fifth-order weights, at a fixed step",
    .update = "six Runge-Kutta stages k1..k6 on y = (x, v), at t + h*(0, 1/5, 3/10, 4/5, 8/9, 1)\n"
              "y' = y + h*(35/384*k1 + 500/1113*k3 + 125/192*k4 - 2187/6784*k5 + 11/84*k6)",
    .source = "Dormand and Prince, Journal of Computational and Applied Mathematics 6, 19 (1980)",
    .advice = "For errors near round-off on a smooth force, with or without drag.",
    .order = 5,
    .evaluations = 6,
};
