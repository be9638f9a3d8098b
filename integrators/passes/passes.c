#include "integrators/passes/passes.h"

#include "integrators/graph/graph.h"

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
    return is_explicit(recipe->method) && (task != TASK_START || recipe->method->carried > 0) &&
           (task <= TASK_STEP || !recipe->in_structs) && (task != TASK_HELD_STEP || recipe->isa == SB_ISA_SCALAR);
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
    if (status != SB_OK)
        sb_program_free(made);
    return status;
}
