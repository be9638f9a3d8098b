/* Stability limits, and errors over a period, against each method's characteristic polynomial. */
#include "analysis/internal/stability.h"

#include <complex.h>

#include "analysis/internal/simulation.h"
#include "motion_support.h"

TestSuite(stability_numbers, .timeout = 120);

typedef struct known_limit {
    const char *method;
    double k, c, limit;
} known_limit;

static stability_probe *probe_for(const char *name, double k, double c)
{
    const sb_method *method;
    for (size_t i = 0; (method = sb_catalogue_method_at(i)) && strcmp(method->name, name) != 0;)
        i++;
    cr_assert_not_null(method, "%s", name);
    stability_probe *probe;
    cr_assert_eq(sb_probe_create(method, k, c, &probe), SB_OK);
    return probe;
}

static void expect_limits(const known_limit *cases, size_t count)
{
    for (const known_limit *known = cases; known < cases + count; known++) {
        stability_probe *probe = probe_for(known->method, known->k, known->c);
        const double limit = sb_max_stable_dt(probe, known->k, known->c);
        cr_expect(limit == known->limit || fabs(limit / known->limit - 1) <= 1e-6, "%s, k=%g, c=%g: %.10g, not %.10g",
                  known->method, known->k, known->c, limit, known->limit);
        sb_probe_destroy(probe);
    }
}

static spectrum spectrum_of(const char *method, double k, double c, double h)
{
    stability_probe *probe = probe_for(method, k, c);
    const spectrum result = sb_spectrum_at(probe, h);
    sb_probe_destroy(probe);
    return result;
}

Test(stability_numbers, limits_that_have_a_formula)
{
    const known_limit cases[] = {
        {"euler", 9, 0, 0},
        {"heun", 9, 0, 0},
        {"trapezoid", 9, 0, 0},
        {"euler", 4, 1, 0.25},
        {"euler", 4, 1e-13, 0.25e-13},
        {"trapezoid", 4, 1e-7, 0.5e-7},
        {"euler", 2, 3, 1},
        {"heun", 0, 8, 0.25},
        {"leapfrog", 1e14, 0, 2e-7},
        {"velocity-verlet", 1e-10, 0, 2e5},
        {"semi-implicit-euler", 4, 3, 0.5},
        {"box2d-v2", 4, 3, 2},
        {"rk3", 3, 0, 1},
        {"rk4", 8, 0, 1},
        {"gsl-rk4", 8, 0, 2},
        {"rk4", 0, 0, HUGE_VAL},
        {"bullet", 0, 5, HUGE_VAL},
        {"backward-euler", 1e6, 1, HUGE_VAL},
        {"implicit-trapezoid", 2, 0, HUGE_VAL},
        {"implicit-midpoint", 1, 1e5, HUGE_VAL},
    };
    expect_limits(cases, COUNT_OF(cases));
}

/* From Jury's criterion on each method's matrix, in 150-digit arithmetic. Some end at a narrow gap, and some where a
 * growth near round-off overtakes the damping. */
Test(stability_numbers, limits_from_high_precision_matrices)
{
    const known_limit cases[] = {
        {"dopri5", 1, 0, 0.9971890086},
        {"forest-ruth", 1, 0, 1.573401947},
        {"pefrl", 1, 0, 2.989449546},
        {"yoshida6", 1, 0, 2.269057996},
        {"blanes-moan", 1, 0, 3.163465067},
        {"gsl-rkf45", 1, 0, 0},
        {"gsl-rkck", 1, 0, 0},
        {"gsl-rk8pd", 1, 0, 0},
        {"gsl-rk8pd", 1, 1e-14, 0.1771520287},
        {"gsl-rkck", 1, 1e-12, 0.02047543773},
        {"heun", 1, 1e-09, 0.001587401719},
        {"gsl-rk8pd", 1, 1e-09, 0.6551845264},
        {"pefrl", 1, 0.001, 2.984749096},
        {"yoshida6", 1, 0.1, 1.754357179},
        {"velocity-verlet", 1, 1, 0.8284271247},
        {"forest-ruth", 1, 3, 0.389390017},
        {"blanes-moan", 20000, 40, 0.03813195948},
    };
    expect_limits(cases, COUNT_OF(cases));
}

Test(stability_numbers, no_step_is_stable_where_the_true_motion_grows)
{
    const sb_method *method;
    for (size_t i = 0; (method = sb_catalogue_method_at(i)); i++) {
        const known_limit cases[] = {{method->name, -1e-12, 1, 0}, {method->name, 1, -1e-8, 0}};
        expect_limits(cases, COUNT_OF(cases));
    }
}

Test(stability_numbers, errors_over_a_period_come_from_the_eigenvalue)
{
    const double h = 0.2;
    const double complex z = h * (-1 + 2 * I); /* k = 5 and c = 2, so a period is pi */
    const struct {
        const char *method;
        double complex eigenvalue;
    } cases[] = {
        {"euler", 1 + z},
        {"heun", 1 + z + z * z / 2},
        {"rk4", 1 + z * (1 + z / 2 * (1 + z / 3 * (1 + z / 4)))},
        {"backward-euler", 1 / (1 - z)},
        {"implicit-midpoint", (2 + z) / (2 - z)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const spectrum found = spectrum_of(cases[i].method, 5, 2, h);
        const double complex excess = (clog(cases[i].eigenvalue) - z) * PI / h;
        expect_near(found.amplitude_error, expm1(creal(excess)), 1e-13, cases[i].method);
        expect_near(found.phase_error, cimag(excess), 1e-13, cases[i].method);
    }
    const spectrum carrying = spectrum_of("velocity-verlet", 1, 0, h);
    expect_near(carrying.amplitude_error, 0, 1e-13, "velocity-verlet");
    expect_near(carrying.phase_error, 2 * PI * (2 * asin(h / 2) / h - 1), 1e-13, "velocity-verlet");
}

Test(stability_numbers, errors_are_empty_where_nothing_oscillates)
{
    const spectrum cases[] = {spectrum_of("rk4", 1, 2, 0.1), spectrum_of("rk4", 1, 5, 0.1),
                              spectrum_of("rk4", 0, 0, 0.1), spectrum_of("rk4", -1, 0, 0.1),
                              spectrum_of("leapfrog", 1, 0, 2.5)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(isnan(cases[i].amplitude_error) && isnan(cases[i].phase_error), "case %zu", i);
}
