/* The analysis library's public calls, given definitions that they must refuse. */
#include <criterion/criterion.h>
#include <math.h>

#include <stepbench/analysis.h>

TestSuite(trial, .timeout = 120);

static void expect_status(const sb_trial_def *def, sb_status expected, const char *change)
{
    sb_errors errors;
    sb_convergence found;
    cr_expect_eq(sb_measure_error(def, 0.1, &errors), expected, "%s", change);
    cr_expect_eq(sb_measure_order(def, &found), expected, "%s", change);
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
