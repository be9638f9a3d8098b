/* The linker sends the libraries' allocations through here. */
#include <criterion/criterion.h>

#include <stepbench/analysis.h>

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

Test(allocations, each_may_fail_and_nothing_leaks)
{
    const char *const methods[] = {"verlet", "implicit-midpoint"};
    for (int i = 0; i < 2; i++) {
        sb_trial_def def = sb_default_trial_def();
        def.method = sb_method_find(methods[i]);
        def.problem = "custom";
        def.formulas[0] = "-k*x";
        def.settings = (sb_setting[]){{"k", 2}, {"x", 1}, {"xmin", 0}};
        def.setting_count = 3;
        def.t_end = 2;
        sb_status status = SB_NO_MEMORY;
        long attempt = 0;
        while (status == SB_NO_MEMORY) {
            made = held = 0;
            failing = ++attempt;
            status = sb_measure_error(&def, 0.1, &(sb_errors){0});
            const long leaked = held;
            const bool failed = made >= failing;
            failing = 0;
            cr_assert_eq(leaked, 0, "after allocation %ld failed", attempt);
            cr_assert_eq(status, failed ? SB_NO_MEMORY : SB_OK, "allocation %ld", attempt);
        }
        cr_expect_gt(attempt, 20);
    }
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
