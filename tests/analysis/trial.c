/* The analysis library's public calls. */
#include <criterion/criterion.h>
#include <math.h>

#include <stepbench/timing.h>

TestSuite(trial, .timeout = 120);

static void expect_status(const sb_trial_def *def, sb_status expected, const char *change)
{
    sb_errors errors;
    sb_convergence found;
    cr_expect_eq(sb_measure_error(def, 0.1, &errors), expected, "%s", change);
    cr_expect_eq(sb_measure_order(def, &found), expected, "%s", change);
    cr_expect_eq(sb_measure_time(def, 0.1, 8, &(sb_timing){0}), expected, "%s", change);
}

#define EXPECT_STATUS(change, status)              \
    do {                                           \
        sb_trial_def def = sb_default_trial_def(); \
        change;                                    \
        expect_status(&def, status, #change);      \
    } while (0)

static sb_status stand_still(const sb_step *step)
{
    (void)step;
    return SB_OK;
}

Test(trial, reserved_fields_must_be_zero)
{
    for (int i = 0; i < 4; i++) {
        sb_method method = {.name = "still", .step = stand_still};
        method.reserved[i] = &method;
        EXPECT_STATUS(def.method = &method, SB_INVALID);
        EXPECT_STATUS(def.reserved[i] = &method, SB_INVALID);
    }
}

Test(trial, missing_and_senseless_members_are_refused)
{
    const sb_setting not_a_number = {"c", NAN};
    EXPECT_STATUS((void)0, SB_OK);
    EXPECT_STATUS(def.method = NULL, SB_INVALID);
    EXPECT_STATUS(def.problem = NULL, SB_INVALID);
    EXPECT_STATUS(def.t_end = NAN, SB_INVALID);
    EXPECT_STATUS(def.t_end = -1, SB_INVALID);
    EXPECT_STATUS(def.precision = 99, SB_INVALID);
    EXPECT_STATUS(def.impact = 99, SB_INVALID);
    EXPECT_STATUS(def.setting_count = 1, SB_INVALID);
    EXPECT_STATUS((def.settings = &not_a_number, def.setting_count = 1), SB_INVALID);
    expect_status(NULL, SB_INVALID, "no definition");
}

/* t_end/dt underflows to 0, yet the run is one step, in which Euler leaves a body where it was. */
Test(trial, a_run_far_shorter_than_dt_takes_one_step)
{
    sb_trial_def def = sb_default_trial_def();
    def.t_end = 1e-200;
    sb_errors errors;
    cr_assert_eq(sb_measure_error(&def, 1e200, &errors), SB_OK);
    cr_expect_eq(errors.force_evals, 4);
}

static sb_trial *open_trial(const char *problem, const sb_setting *settings, size_t count, double t_end)
{
    sb_trial_def def = sb_default_trial_def();
    def.problem = problem;
    def.settings = settings;
    def.setting_count = count;
    def.t_end = t_end;
    sb_trial *trial;
    cr_assert_eq(sb_trial_create(&def, &trial), SB_OK);
    return trial;
}

/* Under constant gravity g, Euler is off by g t dt/2. Rounding to multiples of 1000 holds the body at 0, and so leaves
 * it off by the whole fall, g t^2/2. */
Test(trial, one_trial_serves_many_measurements)
{
    sb_trial *trial = open_trial("drop", (sb_setting[]){{"gy", -8}, {"y", 0}, {"vx", 0}, {"vy", 0}}, 4, 2);
    sb_stepping euler = {.method = sb_method_find("euler")};
    sb_errors errors;
    for (int steps = 4; steps <= 16; steps *= 2) {
        cr_assert_eq(sb_trial_measure_error(trial, &euler, 2.0 / steps, &errors), SB_OK);
        cr_expect_float_eq(errors.error, 16.0 / steps, 1e-12);
    }
    sb_convergence found;
    cr_assert_eq(sb_trial_measure_order(trial, &euler, (double[]){0.01, 0.04, 0.02}, 3, &found), SB_OK);
    cr_expect(found.verdict == SB_CONVERGES && fabs(found.order - 1) < 1e-6);
    cr_assert_eq(sb_trial_measure_order(trial, &euler, (double[]){0.01}, 1, &found), SB_OK);
    cr_expect(found.verdict == SB_INCONCLUSIVE && isnan(found.order));
    euler.snap = 1000;
    cr_assert_eq(sb_trial_measure_error(trial, &euler, 0.5, &errors), SB_OK);
    cr_expect_float_eq(errors.error, 16, 1e-12);
    sb_trial_destroy(trial);
}

Test(trial, senseless_steppings_and_steps_are_refused)
{
    sb_trial *trial = open_trial("drag", NULL, 0, 0);
    sb_benchmark *benchmark;
    cr_assert_eq(sb_benchmark_create(trial, &benchmark), SB_OK);
    const sb_stepping good = {.method = sb_method_find("rk4")};
    const sb_stepping bad[] = {{0},
                               {good.method, .reserved[0] = trial},
                               {good.method, .threads = -1},
                               {good.method, .snap = NAN},
                               {good.method, .precision = 99}};
    sb_errors errors;
    sb_convergence found;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_expect(sb_trial_measure_error(trial, &bad[i], 0.1, &errors) == SB_INVALID && isnan(errors.error), "%zu", i);
        cr_expect_eq(sb_trial_measure_order(trial, &bad[i], NULL, 0, &found), SB_INVALID, "%zu", i);
        cr_expect_eq(sb_benchmark_add(benchmark, &bad[i], 0.1, 8), SB_INVALID, "%zu", i);
    }
    double dts[65];
    for (int i = 0; i < 65; i++)
        dts[i] = 1.0 / (i + 1);
    cr_expect_eq(sb_trial_measure_order(trial, &good, dts, 65, &found), SB_INVALID);
    cr_expect_eq(sb_trial_measure_order(trial, &good, (double[]){0.1, 0.2, 0.1}, 3, &found), SB_INVALID);
    cr_expect_eq(sb_trial_measure_order(trial, &good, (double[]){0.1, -0.2}, 2, &found), SB_INVALID);
    cr_expect_eq(sb_benchmark_add(benchmark, &good, 0, 8), SB_INVALID);
    cr_expect_eq(sb_benchmark_add(benchmark, &good, 0.1, 0), SB_INVALID);
    cr_expect_eq(sb_benchmark_add(benchmark, &good, 0.1, SIZE_MAX), SB_INVALID);
    cr_expect_eq(sb_benchmark_run(benchmark, NAN), SB_INVALID);
    sb_benchmark_destroy(benchmark);
    sb_trial_destroy(trial);
}

static sb_status give_up(const sb_step *step)
{
    (void)step;
    return SB_FAILED;
}

Test(trial, each_entry_of_a_benchmark_has_its_own_result)
{
    sb_trial *trial = open_trial("spring", (sb_setting[]){{"k", 1e6}}, 1, 100);
    sb_benchmark *benchmark;
    cr_assert_eq(sb_benchmark_create(trial, &benchmark), SB_OK);
    const sb_method failing = {.name = "failing", .step = give_up};
    /* Leapfrog is stable below dt = 2/sqrt(k) = 0.002. One step of RK4 multiplies x by about k^2 dt^4/24, which at
     * dt = 1e8 is past the largest float. */
    const sb_stepping leapfrog = {.method = sb_method_find("leapfrog"), .isa = SB_ISA_SCALAR};
    const sb_stepping rk4 = {.method = sb_method_find("rk4"), .precision = SB_F32};
    cr_assert_eq(sb_benchmark_add(benchmark, &leapfrog, 0.001, 16), SB_OK);
    cr_assert_eq(sb_benchmark_add(benchmark, &(sb_stepping){.method = &failing}, 0.1, 16), SB_OK);
    cr_assert_eq(sb_benchmark_add(benchmark, &rk4, 1e8, 16), SB_OK);
    sb_timing timing;
    cr_expect_eq(sb_benchmark_get_timing(benchmark, 0, &timing), SB_INVALID, "it has not been run");

    cr_assert_eq(sb_benchmark_run(benchmark, 0), SB_OK);
    cr_expect_eq(sb_benchmark_get_timing(benchmark, 0, &timing), SB_OK);
    cr_expect(timing.ns_per_particle_step > 0 && timing.isa == SB_ISA_SCALAR && timing.threads == 1 &&
              !timing.saw_non_finite);
    cr_expect(sb_benchmark_get_timing(benchmark, 1, &timing) == SB_FAILED && isnan(timing.ns_per_particle_step));
    cr_expect(sb_benchmark_get_timing(benchmark, 2, &timing) == SB_OK && timing.saw_non_finite);
    cr_expect_eq(sb_benchmark_get_timing(benchmark, 3, &timing), SB_INVALID);
    sb_benchmark_destroy(benchmark);
    sb_trial_destroy(trial);
}
