/* The closed forms at their edges, against solutions that are elementary there. */
#include <gsl/gsl_sf_ellint.h>

#include "motion_support.h"

TestSuite(closed_forms, .timeout = 120);

typedef struct known_end {
    const char *description;
    double t, x, vx;
} known_end;

static void expect_ends(const known_end *cases, size_t count, double tolerance)
{
    for (const known_end *known = cases; known < cases + count; known++) {
        const sb_state end = end_of_motion(known->description, REFERENCE_ANALYTIC, known->t);
        expect_near(end.x[0], known->x, tolerance * fabs(known->x), known->description);
        expect_near(end.v[0], known->vx, tolerance * fmax(fabs(known->vx), fabs(known->x) / known->t),
                    known->description);
    }
}

Test(closed_forms, drag_from_vanishing_to_huge_and_negative)
{
    const known_end cases[] = {
        {"drag c=0 gx=2 vx=3", 4, 28, 11},
        {"drag c=1e-300 gx=2 vx=3", 4, 28, 11},
        {"drag c=1e-10 gx=2 vx=3", 3, 18 - 22.5e-10, 9 - 18e-10}, /* to first order in c */
        {"drag c=0.25 vx=3 wx=1", 1.9, 1.9 + 8 * (1 - exp(-0.475)), 1 + 2 * exp(-0.475)},
        {"drag c=0.25 vx=3 wx=1", 2.1, 2.1 + 8 * (1 - exp(-0.525)), 1 + 2 * exp(-0.525)},
        {"drag c=1e200 gx=2 vx=3", 4, 11e-200, 2e-200},
        {"drag c=-2 vx=3", 4, 1.5 * expm1(8), 3 * exp(8)},
        {"drag friction=0.5 vx=8", 3, 7 / log(2), 1},
    };
    expect_ends(cases, COUNT_OF(cases), 4e-15);
}

Test(closed_forms, thrust_leaves_a_body_that_moves_with_the_wind_alone)
{
    expect_ends(&(known_end){"drag c=-12 gy=0 vy=0 vx=7 wx=7", 5, 35, 7}, 1, 0);
}

Test(closed_forms, a_parachute_opens_at_any_time)
{
#define DIVER "skydiver c=0 c_open=1 vx=1 "
    const known_end cases[] = {
        {DIVER "t_open=-5", 3, 1 - exp(-3), exp(-3)},
        {DIVER "t_open=0", 3, 1 - exp(-3), exp(-3)},
        {DIVER "t_open=1", 3, 2 - exp(-2), exp(-2)},
        {DIVER "t_open=3", 3, 3, 1},
        {DIVER "t_open=9", 3, 3, 1},
    };
    expect_ends(cases, COUNT_OF(cases), 1e-15);
}

Test(closed_forms, springs_of_every_kind)
{
    const known_end cases[] = {
        {"spring k=4 c=4", 3, 7 * exp(-6), -12 * exp(-6)},
        {"spring k=4 c=4.000000000000001", 3, 7 * exp(-6), -12 * exp(-6)},
        {"spring k=4 c=3.9999999999999996", 3, 7 * exp(-6), -12 * exp(-6)},
        {"spring k=2 c=3", 2, 2 * exp(-2) - exp(-4), 2 * exp(-4) - 2 * exp(-2)},
        {"spring k=2 c=-2 vx=1", 2, exp(2) * cos(2), exp(2) * (cos(2) - sin(2))},
        {"spring k=1 c=1e18", 1e18, exp(-1), -1e-18 * exp(-1)},
        {"spring k=-4", 3, cosh(6), 2 * sinh(6)},
        {"spring k=0 f=2 omega=0", 3, 10, 6},
        {"spring k=0 f=4 omega=2", 1, 2 - cos(2), 2 * sin(2)},
        {"spring k=4 x=0 f=4 omega=2", 7, 7 * sin(14), sin(14) + 14 * cos(14)},
        {"spring k=4 x=0 f=4 omega=2.0000000000000004", 7, 7 * sin(14), sin(14) + 14 * cos(14)},
        {"spring k=1e40 x=1e-30", 1e-20, 1e-30 * cos(1), -1e-10 * sin(1)},
    };
    expect_ends(cases, COUNT_OF(cases), 1e-14);
}

/* Kepler's equation is explicit from the eccentric anomaly to the time. These starts are exact in binary. */
Test(closed_forms, ellipses_up_to_nearly_parabolic_and_over_many_turns)
{
    const struct {
        const char *description;
        double x, vy, mu;
    } starts[] = {
        {"orbit ecc=0", 1, 1, 1},
        {"orbit x=1 vy=0.25", 1, 0.25, 1},
        {"orbit x=1 vy=1.4140625", 1, 1.4140625, 1},
        {"orbit x=1 vy=0x1.6a09ep0", 1, 0x1.6a09ep0, 1},
        {"orbit x=0x1p37 vy=0x1.2p15 mu=0x1p67", 0x1p37, 0x1.2p15, 0x1p67},
    };
    const double anomalies[] = {0.3, 2, PI, 5, 2 + 6000 * PI};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const double e = starts[i].x * starts[i].vy * starts[i].vy / starts[i].mu - 1;
        const double a = starts[i].x / (1 - e);
        for (const double *anomaly = anomalies; anomaly < anomalies + COUNT_OF(anomalies); anomaly++) {
            const double t = (*anomaly - e * sin(*anomaly)) * sqrt(a * a * a / starts[i].mu);
            const sb_state end = end_of_motion(starts[i].description, REFERENCE_ANALYTIC, t);
            const double tolerance = 4e-15 * a * (1 + *anomaly);
            expect_near(end.x[0], a * (cos(*anomaly) - e), tolerance, starts[i].description);
            expect_near(end.x[1], a * sqrt((1 - e) * (1 + e)) * sin(*anomaly), tolerance, starts[i].description);
        }
    }
}

/* From rest, a quarter period is K = R_F(0, cos^2(x/2), 1), and ends at the bottom with all of the energy. */
Test(closed_forms, a_pendulum_keeps_its_period_up_to_the_top)
{
    const char *starts[] = {"pendulum x=1e-9", "pendulum x=1", "pendulum x=-3.1", "pendulum x=3.14159265"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const double x = strtod(strchr(starts[i], '=') + 1, NULL);
        const double quarter = gsl_sf_ellint_RF(0, pow(cos(x / 2), 2), 1, GSL_PREC_DOUBLE);
        const sb_state bottom = end_of_motion(starts[i], REFERENCE_ANALYTIC, 5 * quarter);
        expect_near(bottom.x[0], 0, 2e-14 * quarter * fabs(x), starts[i]);
        expect_near(bottom.v[0], -2 * sin(x / 2), 1e-14 * fabs(x), starts[i]);
    }
}

Test(closed_forms, a_pendulum_with_just_enough_speed_creeps_to_the_top)
{
    const known_end cases[] = {
        {"pendulum k=4 x=0 vx=4", 1, 2 * asin(tanh(2)), 4 / cosh(2)},
        {"pendulum k=4 x=0 vx=-4", 500, -PI, 0},
    };
    expect_ends(cases, COUNT_OF(cases), 2e-15);
}

Test(closed_forms, a_helix_straightens_as_the_field_vanishes)
{
    const known_end cases[] = {
        {"cyclotron bz=0 vx=2", 3, 7, 2},
        {"cyclotron bz=1e-12 x=0", 3, -4.5e-12, -3e-12},
        {"cyclotron bz=-2 x=0", 1, (1 - cos(2)) / 2, sin(2)},
    };
    expect_ends(cases, COUNT_OF(cases), 1e-15);
}

Test(closed_forms, gsl_takes_over_outside_them)
{
    const char *outside[] = {"golf",          "orbit x=1 vy=2", "orbit x=1 vy=0",   "spring xmin=0",
                             "pendulum vx=3", "pendulum k=-1",  "cyclotron zmax=1", "orbit x=1 vy=1,2"};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        cr_expect_eq(status_of_motion(outside[i], REFERENCE_ANALYTIC, 1), SB_UNSUPPORTED, "%s", outside[i]);
        cr_expect_eq(status_of_motion(outside[i], REFERENCE_AUTO, 1), SB_OK, "%s", outside[i]);
    }
}
