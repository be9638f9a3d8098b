/* Measuring runs with adaptive steps. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include <stepbench/timing.h>

#include "analysis/internal/measurement.h"
#include "tests/analysis/motion_support.h"

TestSuite(adaptive, .timeout = 120);

static sb_stepping within(const char *name, double tolerance)
{
    size_t i = 0;
    while (strcmp(sb_catalogue_method_at(i)->name, name) != 0)
        i++;
    return (sb_stepping){.method = sb_catalogue_method_at(i), .rtol = tolerance, .atol = tolerance};
}

static sb_trial *open_trial(const char *name, sb_setting setting)
{
    sb_trial_def def = sb_default_trial_def();
    def.problem = name;
    def.settings = &setting;
    def.setting_count = 1;
    sb_trial *trial;
    cr_assert_eq(sb_trial_create(&def, &trial), SB_OK);
    return trial;
}

Test(adaptive, the_error_follows_the_tolerance_and_a_failure_is_infinite)
{
    sb_trial *trial = open_trial("orbit", (sb_setting){"ecc", 0.5});
    sb_errors loose, tight;
    sb_stepping how = within("dopri5", 1e-6);
    cr_assert_eq(sb_trial_measure_error(trial, &how, 0, &loose), SB_OK);
    how = within("dopri5", 1e-11);
    cr_assert_eq(sb_trial_measure_error(trial, &how, 0, &tight), SB_OK);
    expect_near(log10(loose.error / tight.error), 5, 1, "five digits of tolerance");
    expect_near(tight.force_evals / loose.force_evals, 10, 3.5, "at order 5 they take ten times the work");
    cr_expect(tight.final_error > 0 && tight.final_error <= tight.error);
    cr_expect_eq(sb_trial_measure_order(trial, &how, NULL, 0, &(sb_convergence){0}), SB_INVALID);

    how.max_steps = 10;
    cr_expect_eq(sb_trial_measure_error(trial, &how, 0, &tight), SB_TOO_MANY_STEPS);
    cr_expect(isinf(tight.error));
    how = within("rk4", 1e-6);
    cr_expect_eq(sb_trial_measure_error(trial, &how, 0, &tight), SB_UNSUPPORTED);
    sb_trial_destroy(trial);
}

Test(adaptive, a_timing_is_of_the_whole_run)
{
    sb_trial *trial = open_trial("orbit", (sb_setting){"ecc", 0.5});
    const sb_stepping how = within("bs3", 1e-4);
    sb_benchmark *timed;
    sb_timing timing;
    sb_errors errors;
    cr_assert_eq(sb_benchmark_create(trial, &timed), SB_OK);
    cr_assert_eq(sb_benchmark_add(timed, &how, 0, 10), SB_OK);
    cr_assert_eq(sb_benchmark_run(timed, 0), SB_OK);
    cr_assert_eq(sb_benchmark_get_timing(timed, 0, &timing), SB_OK);
    cr_assert_eq(sb_trial_measure_error(trial, &how, 0, &errors), SB_OK);
    /* Two evaluations choose the first step, and each attempt takes three, of which a few are rejected. */
    const double attempts = (errors.force_evals - 2) / 3;
    const double accepted = timing.ns_per_run / timing.ns_per_particle_step;
    cr_expect(accepted <= attempts + 1e-9 && accepted > 0.7 * attempts, "%g of %g", accepted, attempts);
    sb_benchmark_destroy(timed);
    sb_trial_destroy(trial);
}

static int kepler(double t, const double y[], double slope[], void *evaluations)
{
    (void)t;
    const double r = sqrt(y[0] * y[0] + y[1] * y[1] + y[2] * y[2]);
    for (int k = 0; k < 3; k++) {
        slope[k] = y[3 + k];
        slope[3 + k] = -y[k] / (r * r * r);
    }
    ++*(int *)evaluations;
    return GSL_SUCCESS;
}

static bool note_first_step(void *length, const adaptive_step *step)
{
    *(double *)length = *(double *)length > 0 ? *(double *)length : step->end;
    return true;
}

Test(adaptive, gsl_steppers_take_the_steps_of_gsl_odeiv2_evolve_apply)
{
    const char *const names[] = {"gsl-rk4", "gsl-rkf45", "gsl-rk8pd"};
    const gsl_odeiv2_step_type *types[] = {gsl_odeiv2_step_rk4, gsl_odeiv2_step_rkf45, gsl_odeiv2_step_rk8pd};
    posed_motion motion;
    pose_motion(&motion, "orbit ecc=0.8");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const sb_stepping how = within(names[i], 1e-7);
        adaptive_outcome ours;
        double h = 0;
        cr_assert_eq(sb_run_adaptively(&motion.world, &how, 6, (adaptive_listener){note_first_step, .self = &h}, &ours),
                     SB_OK);

        int evaluations = 0;
        const gsl_odeiv2_system system = {kepler, NULL, 6, &evaluations};
        gsl_odeiv2_driver *driver = gsl_odeiv2_driver_alloc_y_new(&system, types[i], h, 1e-7, 1e-7);
        double t = 0, y[6];
        memcpy(y, start_state(&motion.world, 0), sizeof y);
        cr_assert_eq(gsl_odeiv2_driver_apply(driver, &t, 6, y), GSL_SUCCESS);
        cr_expect_eq(ours.steps, driver->n, "%s: %g, not %lu", names[i], ours.steps, driver->n);
        cr_expect_eq(ours.rejected, driver->e->failed_steps, "%s", names[i]);
        expect_near(ours.evaluations, evaluations + 1, 0, "one more, to choose the first step");
        gsl_odeiv2_driver_free(driver);
    }
    sb_scene_destroy(&motion.world);
}
