/* Problems of DETEST (Hull, Enright, Fellen and Sedgwick, SIAM J. Numer. Anal. 9, 1972), written as models. All run to
 * t = 20. The reference and a method are each held to a solution that is worked out here, in C. */
#include <gsl/gsl_sf_elljac.h>

#include "analysis/internal/simulation.h"
#include "tests/analysis/motion_support.h"

enum { MOST_PLACES = 10 };
static const double END = 20;

/* `solution` fills in the state. It also gives the start. */
static void expect_solution(const char *text, void (*solution)(double t, double *state))
{
    scene bare, world;
    scene_def def = {.problem = &sb_model_problem, .model_text = text};
    cr_assert_eq(sb_scene_create(&def, &bare, &(scene_error){0}), SB_OK, "%s", text);
    double start[MOST_PLACES], wanted[MOST_PLACES], found[MOST_PLACES];
    assignment settings[MOST_PLACES];
    solution(0, start);
    def.assignments = settings;
    def.assignment_count = state_size(bare.shape);
    for (size_t k = 0; k < def.assignment_count; k++)
        settings[k] = (assignment){.name = bare.state_names[k], .values = &start[k], .count = 1};
    cr_assert_eq(sb_scene_create(&def, &world, &(scene_error){0}), SB_OK);

    reference truth;
    simulation running;
    schedule plan;
    cr_assert(make_schedule(END / 4000, NULL, END, &plan));
    cr_assert_eq(sb_reference_create(&world, REFERENCE_GSL, END, &truth), SB_OK, "%s", text);
    cr_assert_eq(sb_simulation_create(&world, &(sb_stepping){.method = sb_method_find("dopri5")}, &running), SB_OK);
    for (uint64_t step = 500; step <= plan.steps; step += 500) {
        solution(time_after(&plan, step), wanted);
        cr_assert_eq(sb_reference_seek(&truth, time_after(&plan, step)), SB_OK);
        cr_assert_eq(sb_simulation_advance(&running, &plan, step - 500, step), SB_OK);
        sb_simulation_read(&running, found);
        expect_near(distance_over(def.assignment_count, truth.states, wanted), 0, 1e-11, text);
        expect_near(distance_over(def.assignment_count, found, wanted), 0, 1e-8, text);
    }
    sb_simulation_destroy(&running);
    sb_reference_destroy(&truth);
    sb_scene_destroy(&world);
    sb_scene_destroy(&bare);
}

static void class_a(double t, double *y)
{
    y[0] = exp(-t);
    y[1] = 1 / sqrt(1 + t);
    y[2] = exp(sin(t));
    y[3] = 20 / (1 + 19 * exp(-t / 4));
}

Test(detest, single_equations_a1_to_a4)
{
    expect_solution("[model]\na1' = -a1\na2' = -a2^3/2\na3' = a3*cos(t)\na4' = a4/4*(1 - a4/20)", class_a);
}

/* The modes are (1, 1, 1), (1, 0, -1) and (1, -2, 1), with the rates 0, -1 and -3. */
static void reaction(double t, double *y)
{
    y[0] = 1 + exp(-t) / 2 + exp(-3 * t) / 2;
    y[1] = 1 - exp(-3 * t);
    y[2] = 1 - exp(-t) / 2 + exp(-3 * t) / 2;
}

static void rigid_body(double t, double *y)
{
    gsl_sf_elljac_e(t, 0.51, &y[0], &y[1], &y[2]);
}

Test(detest, small_systems_b2_and_b5)
{
    expect_solution("[model]\na' = b - a\nb' = a - 2*b + c\nc' = b - c", reaction);
    expect_solution("[model]\na' = b*c\nb' = -a*c\nc' = -0.51*a*b", rigid_body);
}

/* Poisson's probabilities, and what is left over. */
static void decay_chain(double t, double *y)
{
    y[9] = 1;
    for (int i = 0; i < 9; i++) {
        y[i] = i == 0 ? exp(-t) : y[i - 1] * t / i;
        y[9] -= y[i];
    }
}

Test(detest, decay_chain_c1)
{
    expect_solution("[model]\na' = -a\nb' = a - b\nc' = b - c\nd' = c - d\ne' = d - e\nf' = e - f\ng' = f - g\n"
                    "h' = g - h\ni' = h - i\nj' = i",
                    decay_chain);
}

static void ellipse(double t, double *y)
{
    const double e = 0.3, minor = sqrt(1 - e * e);
    double anomaly = t;
    for (int i = 0; i < 60; i++)
        anomaly = t + e * sin(anomaly);
    const double rate = 1 / (1 - e * cos(anomaly));
    memcpy(y, (double[]){cos(anomaly) - e, minor * sin(anomaly), -sin(anomaly) * rate, minor * cos(anomaly) * rate},
           4 * sizeof *y);
}

Test(detest, orbit_d2)
{
    expect_solution("[model]\ny'' = -y/cube\nx'' = -x/cube\ncube = hypot(x, y)^3", ellipse);
}

/* Bessel's function of order 1/2, at t + 1. */
static void bessel(double t, double *y)
{
    const double size = sqrt(2 / (PI * (t + 1)));
    y[0] = size * sin(t + 1);
    y[1] = size * cos(t + 1) - y[0] / (2 * (t + 1));
}

static void fall(double t, double *y)
{
    const double rate = sqrt(0.032 * 0.4);
    y[0] = 30 + log(cosh(rate * t)) / 0.4;
    y[1] = rate * tanh(rate * t) / 0.4;
}

static void pursuit_curve(double t, double *y)
{
    const double left = 25 - t;
    y[0] = 12.5 * log(25 / left) + (left * left - 625) / 100;
    y[1] = (25 / left - left / 25) / 2;
}

Test(detest, second_order_e1_e4_and_e5)
{
    expect_solution("[model]\ny'' = -y'/(t + 1) - (1 - 0.25/(t + 1)^2)*y", bessel);
    expect_solution("[model]\ny'' = 0.032 - 0.4*vy^2", fall);
    expect_solution("[model]\ny'' = sqrt(1 + y'^2)/(25 - t)", pursuit_curve);
}
