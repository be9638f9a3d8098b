/* The figures of one run, where Euler's method has a closed form. */
#include "analysis/internal/measurement.h"

#include <stepbench/analysis.h>

#include "motion_support.h"

TestSuite(measure, .timeout = 120);

static measurement measure_euler(const char *description, double dt, double t_end)
{
    posed_motion motion;
    measurement run;
    open_motion(&motion, description, REFERENCE_AUTO, t_end);
    cr_assert_eq(sb_measure(&motion.truth, &(sb_stepping){.method = sb_method_find("euler")}, dt, HUGE_VAL, &run),
                 SB_OK);
    close_motion(&motion);
    return run;
}

/* Under gravity g, Euler's method is off by g h t/2 in position, and by g^2 h t/2 in energy. */
Test(measure, the_worst_particle_counts_wherever_it_stands)
{
    const char *descriptions[] = {"drop gy=-4,-1,-2", "drop gy=-1,-4,-2", "drop gy=-1,-2,-4"};
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        const measurement run = measure_euler(descriptions[i], 0.25, 3);
        expect_near(run.error, 1.5, 1e-12, descriptions[i]);
        expect_near(run.final_error, 1.5, 1e-12, descriptions[i]);
        expect_near(run.energy_error, 6, 1e-12, descriptions[i]);
    }
}

/* Particles with different walls have a stepper each. None of these reaches its floor. */
Test(measure, evaluations_are_a_mean_over_all_particles)
{
    cr_expect_eq(measure_euler("drop gy=-1,-2,-4", 0.25, 3).force_evals, 12);
    cr_expect_eq(measure_euler("drop ymin=-1,-2,-4", 0.25, 3).force_evals, 12);
}

/* On the unit spring, each step turns (x, v) by atan h, and stretches it by sqrt(1 + h^2). */
Test(measure, the_public_call_gives_each_figure_in_its_place)
{
    enum { STEPS = 18 };
    const double h = 0.25;
    double largest = 0;
    double last = 0;
    for (int n = 1; n <= STEPS; n++) {
        last = fabs(pow(1 + h * h, n / 2.0) * cos(n * atan(h)) - cos(n * h));
        largest = fmax(largest, last);
    }
    cr_assert_lt(last, largest / 1.1, "the run must end where the two differ");

    sb_trial_def def = sb_default_trial_def();
    def.method = sb_method_find("euler");
    def.problem = "spring";
    def.t_end = STEPS * h;
    sb_errors found;
    cr_assert_eq(sb_measure_error(&def, h, &found), SB_OK);
    expect_near(found.error, largest, 1e-13, "spring");
    expect_near(found.final_error, last, 1e-13, "spring");
    expect_near(found.energy_error, (pow(1 + h * h, STEPS) - 1) / 2, 1e-13, "spring");
    cr_expect_eq(found.force_evals, STEPS);
}
