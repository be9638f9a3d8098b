/* Runs an explicit method: by its kernel if there is one, and otherwise by the interpreter. */
#include "integrators/internal/arrays.h"
#include "integrators/runtime/interpreter.h"
#include "integrators/runtime/kernel_table.h"
#include "integrators/stepping/schemes.h"

typedef struct explicit_method {
    integrator base;
    evaluator *force;
    const kernel_table *kernels;
    void *padding;
    interpreter start, step;
    uint64_t start_evaluations, step_evaluations;
    size_t arrays;
    int acceleration_of[];
} explicit_method;

/* Returns false if the job needs the interpreter. */
static inline bool try_kernel(explicit_method *self, kernel_task task, const sb_job *job, uint64_t evaluations)
{
    if (!has_kernel(self->kernels, task))
        return false;
    self->force->evaluations += job->count * evaluations;
    run_kernel(self->kernels, task, job, self->padding);
    return true;
}

static sb_status step(integrator *base, const sb_job *job)
{
    explicit_method *self = (explicit_method *)base;
    if (try_kernel(self, job->held ? TASK_HELD_STEP : TASK_STEP, job, self->step_evaluations))
        return SB_OK;
    if (job->saved)
        save_arrays(job, self->arrays, SAVED_STRIDE, self->force->precision);
    interpret(&self->step, job);
    return SB_OK;
}

static sb_status start(integrator *base, const sb_job *job)
{
    explicit_method *self = (explicit_method *)base;
    if (job->held || !try_kernel(self, TASK_START, job, self->start_evaluations))
        interpret(&self->start, job);
    return SB_OK;
}

static void step_pair(integrator *base, const sb_job *job)
{
    explicit_method *self = (explicit_method *)base;
    (void)try_kernel(self, TASK_STEP_PAIR, job, 2 * self->step_evaluations);
}

static void destroy(integrator *base)
{
    explicit_method *self = (explicit_method *)base;
    free(self->start.memory);
    free(self->step.memory);
    free(self->padding);
    free(self);
}

static void call_force(void *force, force_term term, const sb_job *job)
{
    sb_evaluate(force, term, job);
}

static bool equip(interpreter *made, const program *code, const integrator_setup *setup)
{
    const kernel_recipe *recipe = &setup->kernels->recipe;
    *made = (interpreter){.code = code,
                          .wide = sb_find_isa_code(recipe->isa, recipe->precision),
                          .scalar = sb_find_isa_code(SB_ISA_SCALAR, recipe->precision),
                          .shape = setup->force->shape,
                          .tile = setup->capacity,
                          .evaluate = call_force,
                          .force = setup->force};
    for (int k = 0; k <= code->result_count; k++)
        made->first_array[k] = first_array_of(recipe->method, made->shape, k);
    return sb_equip_interpreter(made, recipe->precision, setup->force->coupled);
}

static void find_accelerations(explicit_method *self, const method_rule *rule)
{
    const int *first_array = self->start.first_array;
    for (int k = 2; k < rule->start.result_count; k++) {
        const bool is_acceleration = rule->start.nodes[rule->start.results[k]].op == OP_ACCELERATION;
        for (int array = first_array[k]; array < first_array[k + 1]; array++)
            self->acceleration_of[array - first_array[2]] = is_acceleration ? array - first_array[k] : -1;
    }
}

sb_status sb_create_explicit(const integrator_setup *setup, integrator **made)
{
    const method_rule *rule = setup->kernels->recipe.method;
    const size_t arrays = (size_t)first_array_of(rule, setup->force->shape, 2 + rule->carried);
    const size_t carried = arrays - state_size(setup->force->shape);
    explicit_method *self = calloc(1, sizeof *self + carried * sizeof(int));
    if (!self)
        return SB_NO_MEMORY;
    self->base = (integrator){.step = step,
                              .start = carried > 0 ? start : NULL,
                              .step_pair = step_pair,
                              .destroy = destroy,
                              .tile = SIZE_MAX,
                              .carried = carried,
                              .acceleration_of = self->acceleration_of,
                              .saves = true,
                              .takes_own_times = setup->kernels->recipe.force != NULL,
                              .uses_simd = true};
    self->force = setup->force;
    self->kernels = setup->kernels;
    self->arrays = arrays;
    self->start_evaluations = (uint64_t)count_evaluations(&rule->start);
    self->step_evaluations = (uint64_t)count_evaluations(&rule->step);
    self->padding = alloc_lines(sb_padding_size(setup->kernels));

    const bool interprets =
        !has_kernel(setup->kernels, TASK_STEP) || (setup->has_walls && !has_kernel(setup->kernels, TASK_HELD_STEP));
    if (!self->padding || (interprets && !equip(&self->step, &rule->step, setup)) ||
        (carried > 0 && !equip(&self->start, &rule->start, setup))) {
        destroy(&self->base);
        return SB_NO_MEMORY;
    }
    find_accelerations(self, rule);
    *made = &self->base;
    return SB_OK;
}
