/* The fit, on errors that follow a formula. */
#include "analysis/internal/order.h"

#include <criterion/criterion.h>

TestSuite(order, .timeout = 120);

static order_fit fit_to(double (*error_at)(double dt), size_t count, sb_precision precision)
{
    measurement rungs[MAX_RUNGS];
    for (size_t i = 0; i < count; i++) {
        const double dt = ldexp(1, -3 - (int)i);
        rungs[i] = (measurement){.dt = dt,
                                 .steps = (uint64_t)(1 / dt),
                                 .error = error_at(dt),
                                 .extent = 1,
                                 .size = 1,
                                 .stride = dt,
                                 .lag = 0.5};
    }
    return sb_fit_order(rungs, count, precision);
}

static double cubic_between_blow_up_and_round_off(double dt)
{
    return dt > 0.02 ? exp(1 / dt) : 5 * pow(dt, 3) + 1e-17 / sqrt(dt);
}

Test(order, only_the_asymptotic_range_counts)
{
    const order_fit fit = fit_to(cubic_between_blow_up_and_round_off, 18, SB_F64);
    cr_expect_eq(fit.verdict, SB_CONVERGES);
    cr_expect_float_eq(fit.order, 3, 0.01);
    cr_expect(fit.first >= 3 && fit.at_floor);
}

static double fourth_order_with_a_small_mistake(double dt)
{
    return pow(dt, 4) + 1e-5 * dt;
}

Test(order, the_finest_steps_decide)
{
    cr_expect_float_eq(fit_to(fourth_order_with_a_small_mistake, 10, SB_F64).order, 1, 0.02);
}

static double flat_and_then_square(double dt)
{
    return pow(fmin(dt, 1.0 / 700), 2);
}

Test(order, a_line_through_a_plateau_and_a_fall_is_no_order)
{
    cr_expect_eq(fit_to(flat_and_then_square, 9, SB_F64).verdict, SB_INCONCLUSIVE);
    cr_expect_float_eq(fit_to(flat_and_then_square, 12, SB_F64).order, 2, 0.01);
}

static double offset(double dt)
{
    return 1e-3 + dt * dt;
}

static double growing(double dt)
{
    return 1e-3 / dt;
}

static double rounding(double dt)
{
    return 1e-8 / sqrt(dt);
}

static double overflowing(double dt)
{
    return dt > 0.01 ? 1e50 : HUGE_VAL;
}

Test(order, verdicts)
{
    cr_expect_eq(fit_to(offset, 10, SB_F64).verdict, SB_WRONG_LIMIT);
    cr_expect_eq(fit_to(offset, 4, SB_F64).verdict, SB_INCONCLUSIVE);
    cr_expect_eq(fit_to(growing, 10, SB_F64).verdict, SB_DIVERGES);
    cr_expect_eq(fit_to(rounding, 10, SB_F32).verdict, SB_EXACT);
    cr_expect_eq(fit_to(overflowing, 10, SB_F64).verdict, SB_UNSTABLE);
    cr_expect(isnan(fit_to(growing, 10, SB_F64).order));
}

/* Backward Euler damps a fast spring to nothing, so its error is the amplitude at every dt that is affordable. */
Test(order, an_error_that_has_saturated_is_no_wrong_limit)
{
    sb_trial_def def = sb_default_trial_def();
    def.problem = "spring";
    def.method = sb_method_find("backward-euler");
    def.settings = (sb_setting[]){{"k", 1e4}};
    def.setting_count = 1;
    def.t_end = 1;
    sb_convergence found;
    cr_assert_eq(sb_measure_order(&def, &found), SB_OK);
    cr_expect_eq(found.verdict, SB_CONVERGES);
    cr_expect_float_eq(found.order, 1, 0.1);
}

Test(order, the_public_calls_refuse_bad_input)
{
    sb_errors errors;
    sb_trial_def def = sb_default_trial_def();
    cr_expect_eq(sb_measure_error(&def, 0, &errors), SB_INVALID);
    def.problem = "nothing";
    cr_expect_eq(sb_measure_error(&def, 0.1, &errors), SB_INVALID);
    def.problem = "drop";
    def.method = sb_method_find("euler");
    cr_assert_eq(sb_measure_error(&def, 0.1, &errors), SB_OK);
    cr_expect_float_eq(errors.error, 9.81 * 4 * 0.1 / 2, 1e-12);
    def.settings = (sb_setting[]){{"k", 1}};
    def.setting_count = 1;
    cr_expect_eq(sb_measure_error(&def, 0.1, &errors), SB_INVALID);
}
