/* Correct methods must never be blamed, and each kind of skipped work must be. */
#include <criterion/criterion.h>

#include <stepbench/plugin.h>

#include "analysis/internal/trial.h"
#include "bench/internal/end_states.h"

TestSuite(end_states, .timeout = 300);

/* An `order` of 0 stands for the declared one. */
static end_check check(sb_trial_def def, sb_stepping how, double dt, size_t particles, int order)
{
    sb_trial *trial;
    sb_benchmark *all;
    end_check found;
    cr_assert_eq(sb_trial_create(&def, &trial), SB_OK, "%s", def.problem);
    cr_assert_eq(sb_benchmark_create(trial, &all), SB_OK);
    cr_assert_eq(sb_benchmark_add(all, &how, dt, particles), SB_OK);
    order = order ? order : sb_declared_order(&trial->world, &how, trial->t_end);
    cr_assert_eq(check_end_states(&all->load, all->items, order, &found), SB_OK);
    sb_benchmark_destroy(all);
    sb_trial_destroy(trial);
    return found;
}

Test(end_states, correct_methods_end_right_through_walls_jumps_and_chaos)
{
    const char *const problems[] = {"drop", "golf", "orbit", "skydiver", "billiards", "arenstorf", "figure-eight"};
    const char *const methods[] = {"euler", "leapfrog", "stormer", "rk4", "yoshida6", "backward-euler"};
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        for (size_t m = 0; m < 2 * COUNT_OF(methods); m++) {
            const sb_stepping how = {.method = sb_method_find(methods[m / 2]), .precision = m % 2 ? SB_F32 : SB_F64};
            const end_check found = check((sb_trial_def){.problem = problems[p]}, how, 1.0 / 60, 20, 0);
            cr_expect_eq(found.verdict, ENDS_RIGHT, "%s on %s, precision %zu", methods[m / 2], problems[p], m % 2);
        }
    }
}

Test(end_states, a_step_that_is_unstable_is_no_fault_of_the_code)
{
    const sb_trial_def stiff = {.problem = "spring", .settings = &(sb_setting){"k", 1e6}, .setting_count = 1};
    cr_expect_eq(check(stiff, (sb_stepping){.method = sb_method_find("rk4")}, 1.0 / 60, 20, 0).verdict, ENDS_RIGHT);
}

Test(end_states, a_lower_order_than_declared_is_measured)
{
    const end_check found =
        check((sb_trial_def){.problem = "orbit"}, (sb_stepping){.method = sb_method_find("heun")}, 0.01, 20, 3);
    cr_expect_eq(found.verdict, ENDS_WRONG);
    cr_expect_float_eq(found.slope, 2, 0.1);
}

typedef enum fault { NO_FAULT, SKIPS_LAST, SKIPS_Z, STOPS_EARLY, MAKES_NAN } fault;

enum { PARTICLES = 300 };

static void update(sb_body *body, double t, double h)
{
    const fault kind = *(const fault *)body->step->method->user;
    const bool is_last = body->step->first + body->index == PARTICLES - 1;
    if ((kind == SKIPS_LAST && is_last) || (kind == STOPS_EARLY && t > 3))
        return;
    const double z = body->x.z;
    body->v = sb_add_scaled(body->v, h, sb_acceleration(body, t, body->x, body->v));
    body->x = sb_add_scaled(body->x, h, body->v);
    body->x.z = kind == SKIPS_Z ? z : kind == MAKES_NAN && is_last ? (double)NAN : body->x.z;
}

static sb_status step(const sb_step *particles)
{
    return sb_each_body(particles, update);
}

static end_check check_fault(fault kind)
{
    const sb_method method = {.name = "faulty", .order = 1, .step = step, .user = &kind};
    return check((sb_trial_def){.problem = "drag"}, (sb_stepping){.method = &method}, 1.0 / 60, PARTICLES, 0);
}

Test(end_states, skipped_work_is_found)
{
    cr_expect_eq(check_fault(NO_FAULT).verdict, ENDS_RIGHT);
    cr_expect_eq(check_fault(SKIPS_Z).verdict, ENDS_WRONG);
    cr_expect_eq(check_fault(STOPS_EARLY).verdict, ENDS_WRONG);
    const end_check left = check_fault(SKIPS_LAST);
    cr_expect(left.verdict == ENDS_WRONG && left.unmoved == 1 && left.first_unmoved == PARTICLES - 1);
    const end_check lost = check_fault(MAKES_NAN);
    cr_expect(lost.verdict == ENDS_WRONG && isinf(lost.share) && lost.worst == PARTICLES - 1);
}

Test(end_states, a_motion_that_rounding_hides_proves_nothing)
{
    const sb_trial_def far = {.problem = "drop", .settings = &(sb_setting){"y", 1e9}, .setting_count = 1};
    const sb_stepping how = {.method = sb_method_find("euler"), .precision = SB_F32};
    cr_expect_eq(check(far, how, 1.0 / 60, 20, 0).verdict, ENDS_UNKNOWN);
}
