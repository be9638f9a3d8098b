/* The linker sends the libraries' allocations through here. */
#include <stdio.h>
#include <string.h>

#include <criterion/criterion.h>

#include "analysis/internal/trial.h"

#include <stepbench/analysis.h>
#include <stepbench/formula.h>

TestSuite(allocations, .timeout = 120);

static _Thread_local long made, held, failing;

static bool fails(void)
{
    return ++made == failing;
}

static void *count(void *block)
{
    held += block != NULL;
    return block;
}

#define WRAP(result, name, ...)                               \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name); \
    result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    result wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return fails() ? NULL : count(real_malloc(size));
}

WRAP(void *, calloc, size_t items, size_t size)
{
    return fails() ? NULL : count(real_calloc(items, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size)
{
    return fails() ? NULL : count(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, void *block, size_t size)
{
    return fails() ? NULL : block ? real_realloc(block, size) : count(real_realloc(block, size));
}

WRAP(void, free, void *block)
{
    held -= block != NULL;
    real_free(block);
}

/* Makes each allocation of the job fail in turn, until the job needs no more. It must have made at least `least`. */
static void fail_each_allocation(sb_status (*job)(const char *text), const char *text, sb_status outcome, long least)
{
    bool failed = true;
    long attempt = 0;
    while (failed) {
        made = held = 0;
        failing = ++attempt;
        const sb_status status = job(text);
        const long leaked = held;
        failed = made >= failing;
        failing = 0;
        cr_assert_eq(leaked, 0, "after allocation %ld failed, for %s", attempt, text);
        cr_assert_eq(status, failed ? SB_NO_MEMORY : outcome, "allocation %ld gave %d, for %s", attempt, status, text);
    }
    cr_expect_gt(attempt, least, "%s", text);
}

static sb_status measure(const sb_method *method)
{
    sb_trial_def def = sb_default_trial_def();
    def.method = method;
    def.problem = "custom";
    def.formulas[0] = "-k*x";
    def.settings = (sb_setting[]){{"k", 2}, {"x", 1}, {"xmin", 0}};
    def.setting_count = 3;
    def.t_end = 2;
    return sb_measure_error(&def, 0.1, &(sb_errors){0});
}

static sb_status measure_built_in(const char *name)
{
    return measure(sb_method_find(name));
}

static sb_status measure_text(const char *text)
{
    sb_method *method;
    sb_status status = sb_method_create(text, "mine", &method, NULL);
    if (status == SB_OK)
        status = measure(method);
    sb_method_destroy(method);
    return status;
}

static sb_status read_formula(const char *text)
{
    sb_formula *formula;
    const sb_status status =
        sb_formula_create((const char *[]){text, "-k*y", NULL}, (const char *[]){"k"}, 1, &formula, NULL);
    sb_formula_destroy(formula);
    return status;
}

static sb_status measure_model(const char *text)
{
    const assignment k = {.name = "k", .values = &(double){2}, .count = 1};
    const scene_def def = {.problem = &sb_model_problem, .assignments = &k, .assignment_count = 1, .model_text = text};
    sb_trial trial = {.t_end = 1};
    sb_status status = sb_scene_create(&def, &trial.world, &(scene_error){0});
    if (status == SB_OK)
        status = sb_check_exact(&trial.world, trial.t_end, &(exact_fault){0});
    if (status == SB_OK)
        status = sb_trial_measure_error(&trial, &(sb_stepping){.method = sb_method_find("rk4")}, 0.5, &(sb_errors){0});
    sb_trial_close(&trial);
    return status;
}

static sb_status measure_adaptive(const char *name)
{
    const assignment settings[] = {{.name = "x", .values = &(double){1}, .count = 1},
                                   {.name = "k", .values = (double[]){2, 3}, .count = 2, .varies = true}};
    const scene_def def = {&sb_custom_problem, settings, 2, {"-k*x"}, .conditions[EVENT_STOP] = "x < 0"};
    const sb_stepping how = {.method = sb_method_find(name), .rtol = 1e-2, .atol = 1e-2};
    sb_trial trial = {.t_end = 2, .wanted_reference = REFERENCE_NONE};
    sb_status status = sb_scene_create(&def, &trial.world, &(scene_error){0});
    if (status == SB_OK)
        status = sb_trial_measure_error(&trial, &how, 0, &(sb_errors){0});
    sb_trial_close(&trial);
    return status;
}

Test(allocations, so_may_each_for_adaptive_steps)
{
    fail_each_allocation(measure_adaptive, "bs3", SB_OK, 40);
    fail_each_allocation(measure_adaptive, "radau5", SB_OK, 40);
}

Test(allocations, so_may_each_for_a_model)
{
    fail_each_allocation(
        measure_model,
        "[model]\nx'' = push\nm' = vx\npush = k\n[invariants]\ngap = m - x\n[exact]\nx = k*t^2/2\nm = push*t^2/2",
        SB_OK, 30);
}

Test(allocations, each_may_fail_and_nothing_leaks)
{
    fail_each_allocation(measure_built_in, "verlet", SB_OK, 20);
    fail_each_allocation(measure_built_in, "implicit-midpoint", SB_OK, 20);
}

Test(allocations, so_may_each_for_a_method_from_text)
{
    const char *const texts[] = {
        "[method]\nsummary = mine\n[set]\nhalf = 1/2\n[start]\na = f(t, x, v)\n"
        "[step]\nv += half*h*a\nx += h*v\na = f(t + h, x, v)\nv += half*h*a",
        "[set]\nthird = 1/3\n[tableau]\na2 = third\na3 = -third, 1\na4 = 1, -1, 1\nb = 1/8, 3/8, 3/8, 1/8",
        "[tableau]\na1 = 5/12, -1/12\na2 = 3/4, 1/4\nb = 3/4, 1/4",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        fail_each_allocation(measure_text, texts[i], SB_OK, 25);
    fail_each_allocation(measure_text, "[start]\na = f(t, x, v)\n[step]\nx = x + h*u", SB_INVALID, 4);
}

Test(allocations, so_may_each_for_a_formula)
{
    char sum[1000] = "x";
    for (int i = 1; i < 100; i++) /* enough to make the graph grow */
        (void)snprintf(sum + strlen(sum), sizeof sum - strlen(sum), " + %d*t", i);
    fail_each_allocation(read_formula, sum, SB_OK, 10);
    fail_each_allocation(read_formula, "-k*u", SB_INVALID, 2);
}

Test(allocations, stepping_makes_none)
{
    for (size_t i = 0; sb_method_at(i); i++) {
        sb_stepper_def def = sb_default_stepper_def();
        def.method = sb_method_at(i);
        def.force = (sb_force){.kind = SB_FORCE_QUADRATIC_DRAG, .value = {[SB_GY] = -9, [SB_C] = 0.1}};
        def.walls.min[1] = -1;
        sb_particles particles;
        sb_stepper *stepper;
        cr_assert_eq(sb_particles_alloc(&particles, 77, SB_F32), SB_OK);
        cr_assert_eq(sb_stepper_create(&def, &particles, &stepper), SB_OK);
        made = 0;
        const sb_status status = sb_stepper_advance(stepper, 0.05, 0, 40);
        const long during = made;
        cr_expect(status == SB_OK && during == 0 && sb_stepper_get_report(stepper).contacts > 0, "%s",
                  def.method->name);
        sb_stepper_destroy(stepper);
        sb_particles_free(&particles);
    }
}
