/* A timing stands for the whole run. These tests count the work that is timed, and never look at a clock. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "bench/internal/workload.h"
#include "bench/timing/spread.h"
#include "integrators/internal/arrays.h"

TestSuite(whole_run, .timeout = 300);

/* A throw over a floor at y = 0. It first lands at t = 2. */
static workload throw_over_floor(double restitution)
{
    static const sb_state start = {{0, 1, 0}, {8, 10, 0}};
    workload load = {.force = {.kind = SB_FORCE_QUADRATIC_DRAG, .value = {[SB_GY] = -10, [SB_C] = 0.01}},
                     .walls = sb_default_stepper_def().walls,
                     .starts = &start,
                     .start_count = 1};
    load.walls.min[1] = 0;
    load.walls.restitution = restitution;
    return load;
}

static candidate row(const char *method, size_t particles, double t_end, uint64_t steps)
{
    return (candidate){
        .how.method = sb_method_find(method), .particles = particles, .dt = t_end / steps, .steps = steps};
}

/* Takes every step of the run, and compares the evaluations and contacts with those that the timing stands for. */
static void expect_whole_run(const workload *load, candidate entry, double tolerance)
{
    enum { MOST = 120 };
    const size_t count = smaller(entry.particles, MOST);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = entry.how.method;
    def.force = load->force;
    def.walls = load->walls;
    double gravities[MOST];
    for (size_t i = 0; load->varied[SB_GY] && i < count; i++) {
        gravities[i] = load->varied[SB_GY][i % load->start_count];
        def.force.each[SB_GY] = gravities;
    }
    sb_particles particles;
    sb_stepper *stepper;
    cr_assert_eq(sb_particles_alloc(&particles, count, SB_F64), SB_OK);
    const state_arrays view = states_of_particles(&particles);
    sb_spread_starts(load, &view);
    cr_assert_eq(sb_stepper_create(&def, &particles, &stepper), SB_OK);
    cr_assert_eq(sb_stepper_advance(stepper, entry.dt, 0, entry.steps), SB_OK);
    const sb_stepper_report whole = sb_stepper_get_report(stepper);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);

    cr_assert_eq(sb_time_candidates(load, &entry, 1, &(bench_def){0}), SB_OK);
    cr_assert_eq(entry.status, SB_OK);
    const double work = (double)count * entry.steps;
    cr_expect(fabs(entry.evaluations * work - whole.evaluations) <= tolerance * whole.evaluations,
              "%s, %zu particles, %d steps: %g evaluations a step are timed, and the run has %g",
              entry.how.method->name, entry.particles, (int)entry.steps, entry.evaluations, whole.evaluations / work);
    cr_expect(fabs(entry.contacts * work - whole.contacts) <= tolerance * whole.contacts, "%g contacts, not %g",
              entry.contacts, whole.contacts / work);
}

Test(whole_run, flight_impacts_and_sliding_count_by_their_share)
{
    const char *const methods[] = {"euler", "rk4", "velocity-verlet"};
    for (int i = 0; i < 3; i++) {
        for (int bounces = 0; bounces < 2; bounces++) {
            const workload load = throw_over_floor(bounces ? 0.6 : 0);
            expect_whole_run(&load, row(methods[i], 3, 12, 700), 0.05);
            expect_whole_run(&load, row(methods[i], 3000, 12, 50), 0.05);
            expect_whole_run(&load, row(methods[i], 3000, 12, 700), 0.05);
            expect_whole_run(&load, row(methods[i], 500, 4, 9001), 0.05);
        }
    }
}

Test(whole_run, many_particles_reach_the_end_of_the_run_too)
{
    const workload load = throw_over_floor(0);
    expect_whole_run(&load, row("euler", 120000, 5, 300), 0.05);
    candidate batched = row("heun", 5000, 5, 300);
    batched.how.mode = SB_MODE_BATCH;
    expect_whole_run(&load, batched, 0.05);
}

Test(whole_run, varied_particles_keep_their_own_parameters)
{
    workload load = throw_over_floor(0);
    const sb_state *start = load.starts;
    load.starts = (sb_state[]){*start, *start, *start};
    load.start_count = 3;
    load.varied[SB_GY] = (double[]){-1, -10, -40};
    load.varied_stride = 1;
    expect_whole_run(&load, row("rk4", 3000, 6, 400), 0.05);
}

/* The orbit starts at its fastest point, where the solver needs the most iterations. */
Test(whole_run, a_solver_is_timed_all_the_way_round_an_orbit)
{
    const workload load = {.force = {.kind = SB_FORCE_CENTRAL, .value = {[SB_MU] = 1}},
                           .walls = sb_default_stepper_def().walls,
                           .starts = &(sb_state){{0.3, 0, 0}, {0, 2.3, 0}},
                           .start_count = 1};
    expect_whole_run(&load, row("implicit-midpoint", 1000, 4, 150), 0.05);
}

static void count_late_calls(const sb_force_batch *batch)
{
    *(int *)batch->force->user += batch->t > 7.5;
    for (int axis = 0; axis < 3; axis++)
        memset(batch->a[axis], 0, batch->at.count * sizeof(double));
}

/* The untimed pilot run accounts for 250 calls in the last quarter. */
Test(whole_run, a_force_of_the_users_is_timed_late_in_the_run_too)
{
    int late_calls = 0;
    const workload load = {.force = {SB_FORCE_CALLBACK, .accelerate = count_late_calls, .user = &late_calls},
                           .walls = sb_default_stepper_def().walls,
                           .starts = &(sb_state){.x = {0}},
                           .start_count = 1};
    candidate entry = row("euler", 100000, 10, 1000);
    cr_assert_eq(sb_time_candidates(&load, &entry, 1, &(bench_def){0}), SB_OK);
    cr_expect_gt(late_calls, 2 * 250);
}

/* v = exp(-t) is subnormal in f32 from t = 87. */
Test(whole_run, subnormal_numbers_at_the_end_of_the_run_are_met)
{
    const workload load = {.force = {.kind = SB_FORCE_LINEAR_DRAG, .value = {[SB_C] = 1}},
                           .walls = sb_default_stepper_def().walls,
                           .starts = &(sb_state){.v = {1, 1, 1}},
                           .start_count = 1};
    candidate entries[] = {row("rk4", 100000, 95, 9500), row("rk4", 100000, 70, 7000)};
    entries[0].how.precision = entries[1].how.precision = SB_F32;
    cr_assert_eq(sb_time_candidates(&load, entries, 2, &(bench_def){0}), SB_OK);
    cr_expect(entries[0].saw_subnormal && !entries[1].saw_subnormal);
}

/* Nothing moves, and body i starts at x = i with a first parameter of 10 + i. */
static void count_strangers(const sb_force_batch *batch)
{
    int *seen = batch->force->user;
    seen[0]++;
    seen[1] += batch->at.count != 3;
    for (size_t i = 0; i < batch->at.count; i++) {
        const double x = ((const double *)batch->at.x[0])[i];
        seen[1] += fabs(x - i) > 1e-3 || sb_force_parameter(batch->force, SB_F64, batch->first + i, 0) != 10 + i;
    }
    for (int axis = 0; axis < 3; axis++)
        memset(batch->a[axis], 0, batch->at.count * sizeof(double));
}

Test(whole_run, coupled_bodies_keep_their_own_starts_and_parameters)
{
    int seen[2] = {0};
    const workload load = {
        .force = {SB_FORCE_CALLBACK, {10}, .accelerate = count_strangers, .user = seen, .coupled = true},
        .walls = sb_default_stepper_def().walls,
        .starts = (sb_state[]){{{0}}, {{1}}, {{2}}},
        .start_count = 3,
        .varied = {(double[]){10, -1, 11, -1, 12}},
        .varied_stride = 2};
    candidate entries[] = {row("rk4", 3, 1, 50), row("implicit-midpoint", 3, 1, 50)};
    cr_assert_eq(sb_time_candidates(&load, entries, 2, &(bench_def){0}), SB_OK);
    cr_expect(entries[0].status == SB_OK && entries[1].status == SB_OK);
    cr_expect(seen[0] > 0 && seen[1] == 0, "%d calls, %d faults", seen[0], seen[1]);
}

/* By hand: 300 events in the 20 ns of 80 for which the counter ran. Scaling each reading first would give 1600. */
Test(whole_run, a_shared_counter_is_scaled_by_the_time_between_its_readings)
{
    const counter_totals before = {{{1000, 40, 40}, {7, 40, 10}}};
    const counter_totals after = {{{1300, 120, 60}, {7, 120, 10}}};
    counter_totals sum = {0};
    sb_counters_add(&sum, before, after, 1);
    cr_expect_eq(sb_counter_estimate(&sum, 0), 1200);
    cr_expect(isnan(sb_counter_estimate(&sum, 1)));
}
