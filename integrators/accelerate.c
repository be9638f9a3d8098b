/* Evaluates a force of any kind over arrays. */
#include "integrators/engine.h"

static void run_on_range(sb_kernel *kernel, const sb_force_batch *batch, size_t offset, size_t count)
{
    const size_t skip = offset * real_size(batch->at.precision);
    sb_kernel_job job = {.count = count, .first = batch->first + offset, .force = batch->force, .t = batch->t};
    for (int axis = 0; axis < 3; axis++) {
        job.array[axis] = (char *)batch->at.x[axis] + skip;
        job.array[3 + axis] = (char *)batch->at.v[axis] + skip;
        job.array[6 + axis] = (char *)batch->a[axis] + skip;
    }
    kernel(&job);
}

static void accelerate_built_in(const sb_plan *plan, const sb_force_batch *batch, bool undamped)
{
    const size_t count = batch->at.count;
    const size_t blocks = count & ~(plan->kernels->block - 1);
    if (blocks > 0)
        run_on_range(undamped ? plan->kernels->accelerate_undamped : plan->kernels->accelerate, batch, 0, blocks);
    if (blocks < count)
        run_on_range(undamped ? plan->scalar_kernels->accelerate_undamped : plan->scalar_kernels->accelerate, batch,
                     blocks, count - blocks);
}

static void remove_damping(const sb_step *step, size_t offset, const sb_force_batch *batch)
{
    const sb_precision precision = batch->at.precision;
    for (size_t i = 0; i < batch->at.count; i++) {
        const double c = sb_linear_damping(step, batch->t, offset + i);
        for (int axis = 0; axis < 3; axis++) {
            const double damping = real_round(precision, c * real_get(batch->at.v[axis], precision, i));
            real_set(batch->a[axis], precision, i, real_get(batch->a[axis], precision, i) + damping);
        }
    }
}

static void evaluate(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3],
                     bool undamped)
{
    sb_engine *engine = step->engine;
    const sb_plan *plan = engine->plan;
    const sb_force_batch batch = {&plan->force, t, step->first + offset, *at, {a[0], a[1], a[2]}};
    engine->evaluations += at->count;

    if (plan->kernels) {
        accelerate_built_in(plan, &batch, undamped);
    } else if (plan->force.kind == SB_FORCE_FORMULA) {
        (at->count == 1 ? plan->scalar_arrays : plan->arrays)->evaluate_formula(&batch, engine->formula_slots);
    } else {
        plan->force.accelerate(&batch);
        if (undamped && plan->force.damping)
            remove_damping(step, offset, &batch);
    }

    for (size_t axis = 0; engine->pinned && axis < 3; axis++)
        for (size_t i = 0; i < at->count; i++)
            if (engine->pinned[axis * plan->group + offset + i])
                real_set(a[axis], plan->precision, i, 0);
}

void sb_accelerate(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3])
{
    evaluate(step, t, offset, at, a, false);
}

void sb_accelerate_undamped(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3])
{
    evaluate(step, t, offset, at, a, true);
}

double sb_linear_damping(const sb_step *step, double t, size_t offset)
{
    const sb_plan *plan = step->engine->plan;
    const sb_force *force = &plan->force;
    double c = 0;
    if (force->kind == SB_FORCE_LINEAR_DRAG || force->kind == SB_FORCE_SPRING)
        c = sb_force_parameter(force, plan->precision, step->first + offset, SB_C);
    else if (force->kind == SB_FORCE_CALLBACK && force->damping)
        c = force->damping(force, plan->precision, step->first + offset, t);
    return real_round(plan->precision, c);
}
