#include "integrators/passes/passes.h"

#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/passes/pipeline.h"

/* A larger step has enough variables to keep the CPU busy by itself. */
enum { MOST_TO_INTERLEAVE = 2500 };

/* Whether a step has so little arithmetic that it waits for its stores, even in L1. One evaluation of a linear force
 * takes up to five operations for each array. */
static bool is_worth_pairing(const program *step, const kernel_recipe *recipe)
{
    const operation_counts work = sb_count_program(step, recipe);
    return count_evaluations(&recipe->method->step) == 1 && work.roots + work.divisions + work.calls == 0 &&
           work.adds + work.multiplies <= 6 * step->result_count;
}

static bool has_task(const kernel_recipe *recipe, kernel_task task)
{
    if (!recipe->force || task == TASK_DAMPING || (task == TASK_UNDAMPED && !is_damped(recipe->force)))
        return false;
    if (task < TASK_START)
        return !recipe->in_structs;
    /* SSE2's two lanes are not worth the time to build them: the scalar kernel serves. */
    if (task == TASK_HELD_STEP &&
        (!recipe->has_walls || recipe->isa == SB_ISA_SSE2 || fuses(recipe->isa, recipe->math)))
        return false;
    return is_explicit(recipe->method) && (task != TASK_START || recipe->method->carried > 0) &&
           (task <= TASK_STEP || !recipe->in_structs);
}

/* Replaces a tableau's step in fast math with its regrouped form, if that has less arithmetic under this force. */
static sb_status try_regrouping(const kernel_recipe *recipe, program *code)
{
    method_rule regrouped = {0};
    kernel_recipe changed = *recipe;
    changed.method = &regrouped;
    program other = {0};
    sb_status status = sb_regroup_tableau(&recipe->method->butcher, &regrouped.step);
    if (status == SB_OK)
        status = sb_inline_force(&changed, TASK_STEP, &other);
    if (status == SB_OK)
        status = sb_apply_fast_math(&changed, &other);
    const bool gains = status == SB_OK && sb_cost_of(&other, recipe) < sb_cost_of(code, recipe);
    sb_program_free(gains ? code : &other);
    if (gains)
        *code = other;
    sb_program_free(&regrouped.step);
    return status == SB_NO_MEMORY ? status : SB_OK;
}

bool sb_has_own_loops(const program *code, const kernel_recipe *recipe)
{
    pipeline plan;
    if (sb_plan_pipeline(code, recipe, &plan) != SB_OK)
        return false;
    free(plan.stage);
    return plan.has_own_loops;
}

sb_status sb_kernel_program(const kernel_recipe *recipe, kernel_task task, program *made)
{
    *made = (program){0};
    sb_status status = has_task(recipe, task) ? SB_OK : SB_UNSUPPORTED;
    if (status == SB_OK && task == TASK_STEP_PAIR) {
        status = sb_inline_force(recipe, TASK_STEP, made);
        if (status == SB_OK && !is_worth_pairing(made, recipe))
            status = SB_UNSUPPORTED;
        sb_program_free(made);
    }
    if (status == SB_OK)
        status = sb_inline_force(recipe, task, made);
    if (status == SB_OK && fuses(recipe->isa, recipe->math))
        status = sb_apply_fast_math(recipe, made);
    if (status == SB_OK && fuses(recipe->isa, recipe->math) && task == TASK_STEP &&
        recipe->method->butcher.stages > 1 && recipe->method->carried == 0)
        status = try_regrouping(recipe, made);
    if (status == SB_OK && task == TASK_STEP && recipe->interleave > 1 && made->count <= MOST_TO_INTERLEAVE &&
        !sb_has_own_loops(made, recipe))
        status = sb_interleave(recipe, made);
    if (status != SB_OK)
        sb_program_free(made);
    return status;
}
