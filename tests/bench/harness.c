/* The timing harness, without depending on how long anything takes. */
#include <criterion/criterion.h>
#include <linux/perf_event.h>
#include <math.h>
#include <string.h>

#include "bench/internal/sampler.h"
#include "bench/layouts/aos.h"
#include "bench/sampling/random.h"
#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"

TestSuite(harness, .timeout = 300);

static timing noisy(double ns, uint64_t *seed)
{
    timing made = {.rounds = 31};
    for (int i = 0; i < made.rounds; i++)
        made.samples[i] = ns * (1 + i % 7) * (1 + 0.3 * random_unit(seed)) * (random_unit(seed) < 0.1 ? 20 : 1);
    return made;
}

Test(harness, the_interval_covers_the_truth_through_drift_and_outliers)
{
    uint64_t seed = 5;
    int false_alarms = 0;
    int misses = 0;
    for (int trial = 0; trial < 400; trial++) {
        const timing base = noisy(2, &seed);
        const timing same = noisy(2, &seed);
        const timing slower = noisy(3, &seed);
        false_alarms += differs_clearly(sb_ratio_of(&same, &base));
        misses += !(sb_ratio_of(&slower, &base).low > 1);
    }
    cr_expect_leq(false_alarms, 20);
    cr_expect_leq(misses, 4);
    cr_expect_eq(sb_median_of((double[]){9, 1, 4, 100, 2}, 5), 4);
    cr_expect_eq(sb_interquartile_range((double[]){9, 1, 4, 100, 2}, 5), 7);
}

/* The ranks come from the binomial distribution with p = 1/2: the last k for which P(X < k) is at most 2.5%. That
 * chance is 0.8% for 7 rounds, 2.45% for 17 and 1.5% for 31. Each end then moves out by the 2% allowed for placement.
 */
Test(harness, the_interval_has_the_ranks_of_the_sign_test)
{
    const int rounds_and_rank[][2] = {{7, 1}, {17, 5}, {31, 10}};
    for (size_t i = 0; i < 3; i++) {
        const int rounds = rounds_and_rank[i][0];
        const int rank = rounds_and_rank[i][1];
        timing base = {.rounds = rounds};
        timing slower = {.rounds = rounds};
        for (int k = 0; k < rounds; k++) {
            base.samples[k] = 1 + k % 3;
            slower.samples[k] = base.samples[k] * (1 + 5 * k % rounds); /* the ratios 1 to `rounds`, shuffled */
        }
        const time_ratio ratio = sb_ratio_of(&slower, &base);
        cr_expect(ratio.value == (rounds + 1) / 2.0 && fabs(ratio.low - rank / 1.02) < 1e-12 &&
                      fabs(ratio.high - (rounds + 1 - rank) * 1.02) < 1e-12,
                  "%d rounds: %g, from %g to %g", rounds, ratio.value, ratio.low, ratio.high);
    }
}

typedef struct recorder {
    int *last;
    int id, turns;
    bool fresh, stale_run;
} recorder;

static sb_status restore(void *self)
{
    ((recorder *)self)->fresh = true;
    return SB_OK;
}

static sb_status record(void *self, uint64_t steps)
{
    recorder *job = self;
    job->stale_run |= !job->fresh || steps > 10;
    job->fresh = false;
    job->turns += *job->last != job->id;
    *job->last = job->id;
    return job->id == 2 ? SB_FAILED : SB_OK;
}

Test(harness, jobs_take_turns_from_a_restored_state)
{
    int last = -1;
    recorder seen[3];
    timed_job jobs[3];
    for (int i = 0; i < 3; i++) {
        seen[i] = (recorder){.last = &last, .id = i};
        jobs[i] = (timed_job){
            .self = &seen[i], .restore = restore, .run = record, .items = 1, .min_steps = 1, .max_steps = 10};
    }
    cr_assert_eq(sb_sample_jobs(jobs, 3, &(sampler_def){.seconds = 0}), SB_OK);
    cr_expect(seen[0].turns >= 3 && seen[1].turns >= 3 && !seen[0].stale_run && !seen[1].stale_run);
    cr_expect(jobs[0].timing.rounds == 7 && jobs[0].timing.ns > 0);
    cr_expect(jobs[2].status == SB_FAILED && isnan(jobs[2].timing.ns));
}

Test(harness, timed_particles_differ_and_stay_within_the_walls)
{
    workload load = {
        .walls = sb_default_stepper_def().walls, .starts = &(sb_state){{0, 5, 0}, {1, 0, 0}}, .start_count = 1};
    load.walls.min[0] = 0;
    sb_particles pattern;
    cr_assert_eq(sb_particles_alloc(&pattern, 100, SB_F64), SB_OK);
    const state_arrays view = states_of_particles(&pattern);
    sb_spread_starts(&load, &view);
    for (size_t i = 1; i < pattern.count; i++) {
        const sb_state state = sb_particles_get(&pattern, i);
        cr_expect(state.x[0] >= 0 && fabs(state.x[1] - 5) <= 0.1 &&
                  state.v[2] != sb_particles_get(&pattern, i - 1).v[2]);
    }
    sb_particles_free(&pattern);
}

static void expect_layouts_agree(const sb_stepper_def *def, sb_precision precision, const sb_compiler *compiler)
{
    /* More than one of batch mode's tiles in f64, and a multiple neither of the pattern nor of the threads. */
    enum { COUNT = 701, PATTERN = 150 };
    double bodies[COUNT * (6 + SB_MAX_CARRIED)] = {0};
    const workload load = {
        .walls = sb_default_stepper_def().walls, .starts = &(sb_state){{1, 2, 0}, {0, 1, 1}}, .start_count = 1};
    sb_particles pattern;
    sb_particles particles;
    cr_assert_eq(sb_particles_alloc(&pattern, PATTERN, precision), SB_OK);
    cr_assert_eq(sb_particles_alloc(&particles, COUNT, precision), SB_OK);
    const state_arrays few = states_of_particles(&pattern), many = states_of_particles(&particles);
    sb_spread_starts(&load, &few);
    sb_repeat_pattern(&few, &many);
    aos_stepper aos;
    sb_stepper *soa;
    cr_assert(aos_create(def, precision, compiler, bodies, COUNT, &aos) == SB_OK &&
              sb_stepper_create(def, &particles, &soa) == SB_OK);
    aos_load(&aos, &few, 0.05);
    team *threads = sb_team_create(aos.threads);
    aos_advance(&aos, threads, 0.05, 4);
    free(threads);
    cr_assert_eq(sb_stepper_advance(soa, 0.05, 0, 4), SB_OK);

    const size_t size = precision == SB_F64 ? sizeof(double) : sizeof(float);
    size_t differences = 0;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t k = 0; k < 6; k++) {
            const char *array = k < 3 ? particles.x[k] : particles.v[k - 3];
            differences += memcmp(array + i * size, (char *)bodies + (i * aos.width + k) * size, size) != 0;
        }
    }
    cr_expect_eq(differences, 0, "%s, force %d, precision %d, mode %d: %zu numbers differ", def->method->name,
                 def->force.kind, precision, def->mode, differences);
    sb_stepper_destroy(soa);
    sb_particles_free(&pattern);
    sb_particles_free(&particles);
}

Test(harness, both_layouts_compute_the_same_bits)
{
    sb_stepper_def def = sb_default_stepper_def();
    const sb_method *const first_without_kernels_for_structs = sb_method_find("ralston");
    for (size_t i = 0; (def.method = sb_method_at(i)) != first_without_kernels_for_structs; i++) {
        if (def.method->flags & SB_METHOD_IMPLICIT)
            continue;
        for (sb_force_kind kind = SB_FORCE_GRAVITY; kind < SB_FORCE_FORMULA; kind++) {
            def.force = (sb_force){.kind = kind, .value = {1, -2, 0.5, 3, 0, 1, 0.3, 2, 0.7, 1.5, 4}};
            for (def.mode = SB_MODE_FRAME; def.mode <= SB_MODE_BATCH; def.mode++) {
                expect_layouts_agree(&def, SB_F64, NULL);
                expect_layouts_agree(&def, SB_F32, NULL);
            }
        }
    }
}

Test(harness, a_kernel_for_structs_that_is_not_built_in_is_compiled)
{
    sb_compiler *compiler;
    cr_assert_eq(sb_compiler_create(&compiler), SB_OK);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find("ab2");
    def.force = (sb_force){.kind = SB_FORCE_CENTRAL, .value[SB_MU] = 4};
    expect_layouts_agree(&def, SB_F64, compiler);
    sb_compiler_destroy(compiler);
}

Test(harness, both_layouts_share_all_particles_out_among_threads)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.force = (sb_force){.kind = SB_FORCE_CENTRAL, .value[SB_MU] = 4};
    def.threads = 3;
    sb_stepper *probe = NULL;
    if (sb_stepper_create(&def, &(sb_particles){0}, &probe) == SB_UNSUPPORTED)
        cr_skip_test("this build has no OpenMP");
    sb_stepper_destroy(probe);
    for (def.mode = SB_MODE_FRAME; def.mode <= SB_MODE_BATCH; def.mode++)
        expect_layouts_agree(&def, SB_F64, NULL);
}

static bool count_step(const char *method, sb_force_kind force, sb_isa isa, sb_math math, operation_counts *work)
{
    const sb_stepper_def def = {.method = sb_method_find(method), .force.kind = force, .isa = isa, .math = math};
    const kernel_recipe recipe = sb_recipe_for(&def, SB_F64);
    return sb_count_operations(&recipe, TASK_STEP, work) == SB_OK;
}

Test(harness, operations_are_counted_as_a_compiler_leaves_them)
{
    operation_counts work;
    /* x + h v, and v + (h g), whose product is the same for every particle. */
    cr_assert(count_step("euler", SB_FORCE_GRAVITY, SB_ISA_AVX2, SB_MATH_STRICT, &work));
    cr_expect(work.adds == 6 && work.multiplies == 3 && work.roots == 0);
    /* Drag ignores the stages' positions. Each axis has 4 forces, 3 stage velocities and 3 updates; and 4 sums. */
    cr_assert(count_step("rk4", SB_FORCE_LINEAR_DRAG, SB_ISA_AVX2, SB_MATH_STRICT, &work));
    cr_expect(work.adds == 3 * 14 && work.multiplies == 3 * 10, "%g %g", work.adds, work.multiplies);
    /* Fused, each force follows from the first, without a stage velocity. */
    cr_assert(count_step("rk4", SB_FORCE_LINEAR_DRAG, SB_ISA_AVX2, SB_MATH_FAST, &work));
    cr_expect(work.adds == 3 * 4 && work.multiplies == 3 * 7, "%g %g", work.adds, work.multiplies);
    /* The wind is subtracted once. 4 forces of 7 products, 3 stages and 3 updates an axis, and one estimate of 7. */
    cr_assert(count_step("rk4", SB_FORCE_QUADRATIC_DRAG, SB_ISA_AVX512, SB_MATH_FAST, &work));
    cr_expect(work.adds == 3 * 5 && work.multiplies == 28 + 18 + 7 && work.roots == 3, "%g %g %g", work.adds,
              work.multiplies, work.roots);
    cr_assert(count_step("yoshida6", SB_FORCE_CENTRAL, SB_ISA_AVX2, SB_MATH_STRICT, &work));
    cr_expect(work.roots == 7 && work.divisions == 7);
    cr_expect_not(count_step("backward-euler", SB_FORCE_CENTRAL, SB_ISA_AVX2, SB_MATH_STRICT, &work));
}

/* Virtual machines seldom have the hardware's counters, but the kernel's own are read in the same way. */
Test(harness, counters_count_or_say_why_not)
{
    counters events = sb_counters_open_events(PERF_TYPE_SOFTWARE,
                                              (uint64_t[]){PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_TASK_CLOCK, 9999});
    const counter_totals before = sb_counters_read(&events);
    for (volatile int i = 0; i < 1000000; i++)
        continue;
    counter_totals sum = {0};
    sb_counters_add(&sum, before, sb_counters_read(&events), 1);
    cr_expect(events.file[0] >= 0 ? sb_counter_estimate(&sum, 0) > 0 : isnan(sb_counter_estimate(&sum, 0)));
    cr_expect(isnan(sb_counter_estimate(&sum, 2)) && events.refusal);
    sb_counters_close(&events);
}

Test(harness, a_ratio_is_in_doubt_only_if_its_interval_holds_the_limit)
{
    cr_expect(is_in_doubt((time_ratio){1.04, 1.0, 1.08}, 1.05));
    cr_expect(is_in_doubt((time_ratio){1.10, 1.05, 1.15}, 1.05));
    cr_expect_not(is_in_doubt((time_ratio){1.10, 1.06, 1.15}, 1.05));
    cr_expect_not(is_in_doubt((time_ratio){1.0, 0.95, 1.05}, 1.05));
    cr_expect_not(is_in_doubt((time_ratio){NAN, NAN, NAN}, 1.05));
}
