/* The passes, on their own: what each does to a graph. */
#include <stdio.h>
#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/jacobian.h"
#include "integrators/passes/passes.h"
#include "integrators/passes/pipeline.h"
#include "support.h"

SUITE(passes);

enum { MOST_NODES = 4000, MOST_RESULTS = 32 };

static kernel_recipe recipe_of(const sb_method *method, sb_force force, sb_isa isa, sb_math math)
{
    const sb_stepper_def def = {.method = method, .force = force, .isa = isa, .math = math};
    return sb_recipe_for(&def, SB_F64);
}

/* With inputs and parameters that are all different, and near 1. */
static void evaluate_nudged(const program *code, int input, double nudge, double *results)
{
    static double value[MOST_NODES];
    cr_assert(code->count <= MOST_NODES && code->result_count <= MOST_RESULTS);
    for (int i = 0; i < code->count; i++) {
        const node *n = &code->nodes[i];
        const double a = value[n->in[0]];
        const double b = value[n->in[1]];
        value[i] = n->op == OP_CONSTANT ? n->value
                   : n->op == OP_STEP   ? 0.1
                   : n->op < OP_NEGATE
                       ? 0.6 + 0.07 * n->index + 0.013 * n->op + (n->op == OP_INPUT && n->index == input) * nudge
                   : n->op == OP_ESTIMATED_SQRT  ? sqrt(a)
                   : n->op == OP_OVER_ROOT_CUBED ? a / (b * sqrt(b))
                                                 : sb_compute(n->op, a, b, value[n->in[2]]);
    }
    for (int i = 0; i < code->result_count; i++)
        results[i] = value[code->results[i]];
}

static void evaluate(const program *code, double *results)
{
    evaluate_nudged(code, 0, 0, results);
}

Test(passes, derivatives_agree_with_central_differences)
{
    const sb_force force =
        formula_force("sin(x*y) + cos(vx)/tan(z) - asin(x)*acos(y) + atan(vy*z) + sinh(x)*cosh(vz)",
                      "tanh(y)^vx + exp(-x)*log(z) + atan2(x, vy) + hypot(y, z) + speed + floor(9*x)",
                      "abs(x - z) + min(x, y)*max(vx, vy) + if(x < y, vz^2, sqrt(-x)) + sign(t - x)");
    const program *code = &force.formula->terms[TERM_ACCELERATION];
    jacobian derived;
    double entries[MOST_RESULTS];
    cr_assert_eq(sb_differentiate(force.formula, &derived), SB_OK);
    evaluate(&derived.code, entries);
    for (int column = 0; column < 6; column++) {
        double above[3];
        double below[3];
        double found[3] = {0};
        evaluate_nudged(code, column, 1e-6, above);
        evaluate_nudged(code, column, -1e-6, below);
        for (int i = 0; i < derived.code.result_count; i++)
            found[derived.rows[i]] += derived.columns[i] == column ? entries[i] : 0;
        for (int row = 0; row < 3; row++)
            EXPECT_NEAR(found[row], (above[row] - below[row]) / 2e-6, 1e-8, "a derivative");
    }
    sb_jacobian_free(&derived);
    free_formula_force(force);
}

Test(passes, fast_math_changes_only_the_rounding)
{
    FOR_EACH_METHOD (method) {
        FOR_EACH_BUILT_IN_FORCE (kind) {
            kernel_recipe recipe = recipe_of(method, busy_force(kind), SB_ISA_AVX512, SB_MATH_STRICT);
            program codes[2];
            double results[2][MOST_RESULTS];
            for (recipe.math = SB_MATH_STRICT; !(method->flags & SB_METHOD_IMPLICIT) && recipe.math <= SB_MATH_FAST;
                 recipe.math++) {
                cr_assert_eq(sb_kernel_program(&recipe, TASK_STEP, &codes[recipe.math]), SB_OK);
                evaluate(&codes[recipe.math], results[recipe.math]);
                for (int i = 0; i < codes[recipe.math].result_count; i++)
                    EXPECT_NEAR(results[recipe.math][i], results[0][i], 1e-13, method->name);
                sb_program_free(&codes[recipe.math]);
            }
        }
    }
}

static operation_counts count_text(const char *text, sb_force force, sb_isa isa, sb_math math)
{
    sb_method *method = NULL;
    cr_assert_eq(sb_method_create(text, "m", &method, NULL), SB_OK);
    const kernel_recipe recipe = recipe_of(method, force, isa, math);
    operation_counts counts;
    cr_assert_eq(sb_count_operations(&recipe, TASK_STEP, &counts), SB_OK);
    sb_method_destroy(method);
    return counts;
}

static double fast_operations(const char *text, sb_force_kind kind)
{
    const operation_counts counts = count_text(text, busy_force(kind), SB_ISA_AVX2, SB_MATH_FAST);
    cr_expect_eq(counts.divisions, 0, "%s", text);
    return counts.adds + counts.multiplies;
}

Test(passes, each_rewrite_saves_what_it_should)
{
    /* x + (h/6)*v, one fused operation an axis. */
    cr_expect_eq(fast_operations("[step]\nx = x + h*v/6", SB_FORCE_GRAVITY), 3);
    cr_expect_eq(count_text("[step]\nx = x + h*v/6", gravity(0), SB_ISA_AVX2, SB_MATH_STRICT).divisions, 3);
    /* The second drag follows from the first, without the velocity between them. */
    cr_expect_eq(fast_operations("[step]\nv = f(t, x, v + h*f(t, x, v))", SB_FORCE_LINEAR_DRAG), 2 * 3);
    /* Each drag is 7 products. The wind is subtracted once, and the stage is one operation an axis. */
    cr_expect_eq(fast_operations("[step]\nv = f(t, x, v + h*f(t, x, v))", SB_FORCE_QUADRATIC_DRAG), 2 * 7 + 3 + 3);
}

Test(passes, every_spelling_of_the_inverse_square_law_costs_one_root_and_one_division)
{
    const char *const laws[] = {"/r^3", "/(x^2 + y^2)^1.5", "*(x^2 + y^2)^(-3/2)", "*2/hypot(x, y)^3",
                                "/((x^2 + y^2)*sqrt(x^2 + y^2))"};
    for (size_t i = 0; i < COUNT_OF(laws); i++) {
        char texts[2][60];
        for (int axis = 0; axis < 2; axis++)
            snprintf(texts[axis], sizeof *texts, "-%s%s", axis ? "y" : "x", laws[i]);
        const sb_force force = formula_force(texts[0], texts[1], NULL);
        for (sb_isa isa = SB_ISA_AVX2; isa <= SB_ISA_AVX512; isa++) {
            const kernel_recipe recipe = recipe_of(sb_method_find("euler"), force, isa, SB_MATH_FAST);
            program fast;
            double results[2][3];
            cr_assert_eq(sb_kernel_program(&recipe, TASK_ACCELERATION, &fast), SB_OK);
            const operation_counts work = sb_count_program(&fast, &recipe);
            cr_expect(work.calls == 0 && work.roots == (isa == SB_ISA_AVX2) && work.divisions == work.roots, "%s",
                      texts[0]);
            evaluate(&force.formula->terms[TERM_ACCELERATION], results[0]);
            evaluate(&fast, results[1]);
            EXPECT_NEAR(results[1][1], results[0][1], 1e-14, texts[1]);
            sb_program_free(&fast);
        }
        free_formula_force(force);
    }
}

Test(passes, only_roots_that_cannot_be_of_a_negative_number_are_estimated)
{
    const char *const euler = "[step]\nv = v + h*f(t, x, v)";
    const char *const formulas[] = {"sqrt(x^2 + y^2)", "sqrt(x^2 - y^2)"};
    for (int i = 0; i < 2; i++) {
        const sb_force force = formula_force(formulas[i], NULL, NULL);
        cr_expect_eq(count_text(euler, force, SB_ISA_AVX512, SB_MATH_FAST).roots, i);
        cr_expect_eq(count_text(euler, force, SB_ISA_AVX512, SB_MATH_STRICT).roots, 1);
        free_formula_force(force);
    }
}

Test(passes, a_force_without_damping_costs_the_engines_rules_nothing)
{
    const operation_counts counts =
        count_text("[step]\nv = exp(-h*c)*v/(1 + h*c) + h*b(t, x, v)", gravity(1), SB_ISA_AVX2, SB_MATH_STRICT);
    cr_expect(counts.adds == 3 && counts.multiplies + counts.divisions + counts.calls == 0);
}

static void expect_sound_pipeline(const program *code, const pipeline *plan)
{
    for (int i = 0; i < code->count; i++) {
        int read[3];
        for (int k = is_staged(&code->nodes[i]) ? values_read(code->nodes, &code->nodes[i], read) : 0; k-- > 0;)
            cr_expect(!is_staged(&code->nodes[read[k]]) ||
                      (plan->stage[read[k]] <= plan->stage[i] && plan->stage[i] <= plan->last_stage[read[k]]));
    }
    cr_expect(plan->stages == 1 || plan->in_registers || plan->columns > plan->lag * (plan->stages - 1));
}

/* Under quadratic drag each evaluation waits for the one before, so n of them make n + 1 stages. */
Test(passes, a_pipeline_has_a_stage_for_each_root_in_a_chain)
{
    const char *const names[] = {"euler", "heun", "rk4", "yoshida6"};
    const int stages[] = {1, 3, 5, 8};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (sb_isa isa = SB_ISA_SSE2; isa <= SB_ISA_AVX512; isa++) {
            const kernel_recipe recipe =
                recipe_of(sb_method_find(names[i]), busy_force(SB_FORCE_QUADRATIC_DRAG), isa, SB_MATH_STRICT);
            program code;
            pipeline plan;
            cr_assert(sb_kernel_program(&recipe, TASK_STEP, &code) == SB_OK &&
                      sb_plan_pipeline(&code, &recipe, &plan) == SB_OK);
            cr_expect_eq(plan.stages, isa == SB_ISA_SSE2 ? 1 : stages[i], "%s, %s", names[i], sb_isa_name(isa));
            expect_sound_pipeline(&code, &plan);
            free(plan.stage);
            sb_program_free(&code);
        }
    }
}

/* Of each evaluation it keeps the velocity, the same against the wind, the root and the acceleration. */
Test(passes, a_long_step_gets_a_loop_for_each_root_and_keeps_no_partial_sums)
{
    for (sb_isa isa = SB_ISA_AVX2; isa <= SB_ISA_AVX512; isa++) {
        const kernel_recipe recipe =
            recipe_of(sb_method_find("dop853"), busy_force(SB_FORCE_QUADRATIC_DRAG), isa, SB_MATH_STRICT);
        program code;
        pipeline plan;
        cr_assert(sb_kernel_program(&recipe, TASK_STEP, &code) == SB_OK &&
                  sb_plan_pipeline(&code, &recipe, &plan) == SB_OK);
        cr_expect(plan.has_own_loops && plan.stages == 12 + 1, "%d stages", plan.stages);
        cr_expect_leq(plan.height, 12 * (3 + 3 + 3 + 1), "%d rows", plan.height);
        cr_expect_leq(plan.columns * plan.height * (isa == SB_ISA_AVX2 ? 32 : 64), RING_BYTES);
        expect_sound_pipeline(&code, &plan);
        free(plan.stage);
        sb_program_free(&code);
    }
}

/* Each of the four sines waits for the one before. */
Test(passes, calls_of_libm_get_loops_of_their_own)
{
    const sb_force force = formula_force("-sin(vx)", NULL, NULL);
    for (sb_math math = SB_MATH_STRICT; math <= SB_MATH_FAST; math++) {
        const kernel_recipe recipe = recipe_of(sb_method_find("rk4"), force, SB_ISA_AVX2, math);
        program code;
        pipeline plan;
        cr_assert(sb_kernel_program(&recipe, TASK_STEP, &code) == SB_OK &&
                  sb_plan_pipeline(&code, &recipe, &plan) == SB_OK);
        cr_expect(plan.has_own_loops);
        cr_expect_eq(plan.stages, 4 + 1, "%d stages", plan.stages);
        expect_sound_pipeline(&code, &plan);
        free(plan.stage);
        sb_program_free(&code);
    }
    free_formula_force(force);
}

/* Each slope is one subtraction, once its factor has joined the weights. Each later stage is one fused operation, and
 * (a1 + 2*(a2 + a3) + a4) with its weight four. That is 4 + 3 + 4 for each velocity. */
Test(passes, in_fast_math_a_factor_of_every_slope_and_a_repeated_term_cost_nothing)
{
    sb_formula *formula;
    cr_assert_eq(sb_formula_create((const char *[]){"k*(vy - vx)", "k*(vz - vy)", "k*(vx - vz)"}, (const char *[]){"k"},
                                   1, &formula, NULL),
                 SB_OK);
    const operation_counts counts =
        count_text("[step]\na1 = f(t, x, v)\na2 = f(t, x, v + h/2*a1)\na3 = f(t, x, v + h/2*a2)\n"
                   "a4 = f(t, x, v + h*a3)\nm = a2 + a3\nv = v + h/6*(a1 + m + m + a4)",
                   (sb_force){.kind = SB_FORCE_FORMULA, .formula = formula}, SB_ISA_AVX2, SB_MATH_FAST);
    cr_expect_eq(counts.adds + counts.multiplies, 3 * (4 + 3 + 4), "%g + %g", counts.adds, counts.multiplies);
    sb_formula_destroy(formula);
}

Test(passes, in_fast_math_the_tableau_of_rk4_costs_no_more_than_its_lines)
{
    sb_method *from_tableau;
    cr_assert_eq(sb_method_create("[tableau]\na2 = 1/2\na3 = 0, 1/2\na4 = 0, 0, 1\nb = 1/6, 1/3, 1/3, 1/6", "tableau",
                                  &from_tableau, NULL),
                 SB_OK);
    for (sb_force_kind kind = SB_FORCE_LINEAR_DRAG; kind <= SB_FORCE_CENTRAL; kind++) {
        kernel_recipe recipe = {
            .force = sb_formula_of(&(sb_force){.kind = kind}), .isa = SB_ISA_AVX2, .math = SB_MATH_FAST};
        operation_counts counts[2];
        for (int i = 0; i < 2; i++) {
            recipe.method = sb_rule_of(i == 0 ? from_tableau : sb_method_find("rk4"));
            cr_assert_eq(sb_count_operations(&recipe, TASK_STEP, &counts[i]), SB_OK);
        }
        cr_expect_leq(counts[0].adds + counts[0].multiplies, counts[1].adds + counts[1].multiplies, "force %d", kind);
    }
    sb_method_destroy(from_tableau);
}
