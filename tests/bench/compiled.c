/* The kernels as the compiler made them: what they execute, and in what order. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/bench/trace.h"

enum { LANES = 4, REGISTERS = 8, PARTICLES = LANES * REGISTERS }; /* AVX2 holds four doubles */

static void need_tracing(void)
{
    if (!can_trace() || !sb_isa_available(SB_ISA_AVX2))
        cr_skip_test("this needs an optimised build, and AVX2");
}

TestSuite(compiled, .init = need_tracing, .timeout = 300);

static sb_stepper_def define(const sb_method *method, sb_force_kind kind, sb_math math)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = method;
    def.force = (sb_force){.kind = kind, .value = {1, -2, 0.5, 3, 0, 1, [SB_C] = 0.3, [SB_K] = 2, [SB_MU] = 4}};
    def.isa = SB_ISA_AVX2;
    def.math = math;
    return def;
}

/* For each register of particles. The difference of two runs leaves out what is done once for a whole step. */
static operation_counts executed_by(const sb_stepper_def *def)
{
    const operation_counts few = trace_step(def, PARTICLES).executed;
    const operation_counts more = trace_step(def, 2 * PARTICLES).executed;
    return (operation_counts){(more.adds - few.adds) / REGISTERS, (more.multiplies - few.multiplies) / REGISTERS,
                              (more.roots - few.roots) / REGISTERS, (more.divisions - few.divisions) / REGISTERS};
}

/* A count above the truth would make `bench` say that a kernel is nearer to the machine's limit than it is. A count may
 * be below it, by the arithmetic on shared values that the compiler has left in the loop. `slack` bounds that. */
static void expect_counts(const sb_method *method, sb_force_kind kind, sb_math math, double slack)
{
    const sb_stepper_def def = define(method, kind, math);
    const operation_counts ran = executed_by(&def);
    operation_counts counted;
    const kernel_recipe recipe = sb_recipe_for(&def, SB_F64);
    cr_assert_eq(sb_count_operations(&recipe, TASK_STEP, &counted), SB_OK);
    cr_expect(counted.adds <= ran.adds && counted.multiplies <= ran.multiplies &&
                  ran.adds + ran.multiplies <= slack * (counted.adds + counted.multiplies) &&
                  counted.roots == ran.roots && counted.divisions == ran.divisions,
              "%s, force %d, math %d: counted %g + %g * %g sqrt %g /, but ran %g + %g * %g sqrt %g /", method->name,
              kind, math, counted.adds, counted.multiplies, counted.roots, counted.divisions, ran.adds, ran.multiplies,
              ran.roots, ran.divisions);
}

static bool calls_exp(const sb_method *method)
{
    return strcmp(method->name, "bullet") == 0 || strcmp(method->name, "frame-friction") == 0 ||
           strcmp(method->name, "chipmunk") == 0;
}

Test(compiled, no_kernel_does_less_than_is_counted_nor_twice_as_much)
{
    const sb_method *method;
    for (size_t i = 0; (method = sb_method_at(i)); i++) {
        if (method->flags & SB_METHOD_IMPLICIT || calls_exp(method))
            continue;
        for (sb_force_kind kind = SB_FORCE_GRAVITY; kind < SB_FORCE_FORMULA; kind++) {
            expect_counts(method, kind, SB_MATH_STRICT, 2);
            expect_counts(method, kind, SB_MATH_FAST, 2);
        }
    }
}

Test(compiled, the_counts_are_exact_where_little_is_shared)
{
    const char *const names[] = {"euler", "rk4", "dopri5", "velocity-verlet"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        expect_counts(sb_method_find(names[i]), SB_FORCE_LINEAR_DRAG, SB_MATH_STRICT, 1);
        expect_counts(sb_method_find(names[i]), SB_FORCE_CENTRAL, SB_MATH_STRICT, 1);
    }
}

/* Each stage waits for the root of the one before. A plain loop takes one register's roots, one for each evaluation,
 * and stores it. A kernel that overlaps those waits has by then started on the roots of other registers. A step with
 * more than seven evaluations has too many values alive for that, and is left plain. */
Test(compiled, kernels_overlap_the_square_roots_of_several_registers)
{
    const sb_force_kind with_a_root[] = {SB_FORCE_QUADRATIC_DRAG, SB_FORCE_CENTRAL};
    const sb_method *method;
    for (size_t i = 0; (method = sb_method_at(i)); i++) {
        if (method->flags & SB_METHOD_IMPLICIT || method->evaluations == 1 || method->evaluations > 7)
            continue;
        for (size_t k = 0; k < 2; k++) {
            for (sb_math math = SB_MATH_STRICT; math <= SB_MATH_FAST; math++) {
                const sb_stepper_def def = define(method, with_a_root[k], math);
                cr_expect_gt(trace_step(&def, PARTICLES).roots_before_any_store, method->evaluations,
                             "%s, force %d, math %d", method->name, def.force.kind, math);
            }
        }
    }
}
