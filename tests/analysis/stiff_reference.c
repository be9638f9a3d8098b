/* The reference for stiff motions, against closed forms, and against the values of Mazzia and Magherini's Test Set for
 * IVP Solvers (University of Bari), which were computed in extended precision. */
#include "motion_support.h"

TestSuite(stiff_reference, .timeout = 120);

static void open_model(posed_motion *motion, const char *text, const assignment *settings, size_t count, double t_end)
{
    const scene_def def = {
        .problem = &sb_model_problem, .model_text = text, .assignments = settings, .assignment_count = count};
    cr_assert_eq(sb_scene_create(&def, &motion->world, &motion->error), SB_OK, "%s", text);
    cr_assert_eq(sb_reference_create(&motion->world, REFERENCE_GSL, t_end, &motion->truth), SB_OK, "%s", text);
    cr_expect(motion->truth.is_stiff, "%s", text);
}

#define SET(name, value)                \
    {                                   \
        name, &(const double){value}, 1 \
    }

/* Every variable is held to its own digits, however small it is. */
static void expect_end(posed_motion *motion, const double *published, double digits, double largest_uncertainty)
{
    for (size_t k = 0; k < state_size(motion->world.shape); k++)
        expect_near(motion->truth.states[k], published[k], digits * fabs(published[k]), motion->world.state_names[k]);
    cr_expect_leq(state_distance(motion->world.shape, motion->truth.states, published), motion->truth.uncertainty);
    cr_expect_leq(motion->truth.uncertainty, largest_uncertainty);
    close_motion(motion);
}

Test(stiff_reference, robertson_to_a_hundred_billion)
{
    posed_motion motion;
    open_model(&motion, "[model]\na' = 1e4*b*c - 0.04*a\nb' = 0.04*a - 1e4*b*c - 3e7*b^2\nc' = 3e7*b^2",
               (assignment[]){SET("a", 1)}, 1, 1e11);
    expect_end(&motion, (double[]){0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050}, 1e-10, 1e-11);
}

Test(stiff_reference, van_der_pol_at_a_thousand)
{
    posed_motion motion;
    open_model(&motion, "[model]\nx'' = 1000*(1 - x^2)*x' - x", (assignment[]){SET("x", 2)}, 1, 2000);
    const double published[] = {1.706167732170483, -0.8928097010247975e-3};
    /* The error at the end is a slip in time, which in a jump, at a speed above 1300, was a far larger error. */
    cr_expect_leq(fabs((motion.truth.states[0] - published[0]) / published[1]) * 1300, motion.truth.uncertainty);
    expect_end(&motion, published, 1e-12, 4e-6);
}

Test(stiff_reference, hires)
{
    posed_motion motion;
    open_model(&motion,
               "[model]\n"
               "a' = -1.71*a + 0.43*b + 8.32*c + 0.0007\n"
               "b' = 1.71*a - 8.75*b\n"
               "c' = -10.03*c + 0.43*d + 0.035*e\n"
               "d' = 8.32*b + 1.71*c - 1.12*d\n"
               "e' = -1.745*e + 0.43*f + 0.43*g\n"
               "f' = -280*f*h + 0.69*d + 1.71*e - 0.43*f + 0.69*g\n"
               "g' = 280*f*h - 1.81*g\n"
               "h' = 1.81*g - 280*f*h",
               (assignment[]){SET("a", 1), SET("h", 0.0057)}, 2, 321.8122);
    expect_end(&motion,
               (double[]){0.7371312573325668e-3, 0.1442485726316185e-3, 0.5888729740967575e-4, 0.1175651343283149e-2,
                          0.2386356198831331e-2, 0.6238968252742796e-2, 0.2849998395185769e-2, 0.2850001604814231e-2},
               1e-11, 1e-12);
}

/* Times crowd toward 0, so that they fall within the transient too. */
static void expect_path(const char *description, double t_end, double (*x_at)(double t), double largest_uncertainty)
{
    enum { SAMPLES = 3000 };
    posed_motion motion;
    open_motion(&motion, description, REFERENCE_GSL, t_end);
    cr_expect(motion.truth.is_stiff, "%s", description);
    double apart = 0;
    for (int i = 0; i <= SAMPLES; i++) {
        const double t = t_end * pow((double)i / SAMPLES, 5);
        apart = fmax(apart, fabs(motion_at(&motion, t).x[0] - x_at(t)));
    }
    cr_expect_leq(apart, motion.truth.uncertainty, "%s: %g apart", description, apart);
    cr_expect_leq(motion.truth.uncertainty, largest_uncertainty, "%s: %g", description, motion.truth.uncertainty);
    close_motion(&motion);
}

static double two_rates(double t)
{
    return exp(-t) + exp(-1e8 * t);
}

/* It lags by 1e-7 behind a speed of 1 that starts at t = 2.5. */
static double switched_on(double t)
{
    return t < 2.5 ? 0 : t - 2.5 + 1e-7 * expm1(-1e7 * (t - 2.5));
}

Test(stiff_reference, is_within_its_uncertainty_at_every_time)
{
    expect_path("-100000001*vx-1e8*x x=2 vx=-100000001", 6, two_rates, 1e-10);
    expect_path("1e7*((t>2.5)-vx)", 6, switched_on, 1e-10);
}

/* Prothero and Robinson's equation, with a rate that changes. bsimp's own estimate misses most of its error there. */
Test(stiff_reference, follows_a_driven_motion)
{
    posed_motion motion;
    open_model(&motion, "[model]\ny' = cos(t) - 1e6*(1.5 + sin(3*t))*(y - sin(t))", NULL, 0, 4);
    for (int i = 0; i <= 500; i++) {
        cr_assert_eq(sb_reference_seek(&motion.truth, i * 0.008), SB_OK);
        expect_near(motion.truth.states[0], sin(i * 0.008), motion.truth.uncertainty, "y");
    }
    cr_expect_leq(motion.truth.uncertainty, 1e-9);
    close_motion(&motion);
}

Test(stiff_reference, leaves_a_long_smooth_run_to_the_explicit_solver)
{
    posed_motion motion;
    open_motion(&motion, "spring k=1e4", REFERENCE_GSL, 60);
    cr_expect_not(motion.truth.is_stiff);
    close_motion(&motion);
}
