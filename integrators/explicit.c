#include "integrators/explicit.h"

#include "integrators/engine.h"

/* Fills a block with `count` elements and then copies of the last, so that the spare lanes hold ordinary numbers. */
static void *pad(void *block, const void *array, size_t count, const sb_plan *plan)
{
    memcpy(block, array, count * real_size(plan->precision));
    const double last = real_get(array, plan->precision, count - 1);
    for (size_t i = count; i < plan->kernels->block; i++)
        real_set(block, plan->precision, i, last);
    return block;
}

static sb_kernel *kernel_in(const sb_kernel_set *set, const sb_plan *plan, int steps)
{
    return (steps == 2 ? set->step_pair : set->step)[plan->explicit_index];
}

/* Steps a part of a block by running the kernel on a padded copy, so that the tail rounds as the body does. */
static void run_padded(const sb_engine *engine, const sb_kernel_job *tail, int steps)
{
    const sb_plan *plan = engine->plan;
    const size_t arrays = step_array_count(plan->method);
    sb_kernel_job job = *tail;
    job.count = plan->kernels->block;
    for (size_t i = 0; i < arrays; i++)
        job.array[i] =
            pad(real_at(engine->padding, plan->precision, i * LARGEST_BLOCK), tail->array[i], tail->count, plan);

    sb_force force;
    if (plan->kernels->varying) {
        force = plan->force;
        job.force = &force;
        job.first = 0;
        for (size_t i = 0; i < BUILT_IN_PARAMETERS; i++)
            if (force.each[i])
                force.each[i] = pad(real_at(engine->padding, plan->precision, (KERNEL_ARRAYS + i) * LARGEST_BLOCK),
                                    real_at(force.each[i], plan->precision, tail->first), tail->count, plan);
    }

    kernel_in(plan->kernels, plan, steps)(&job);
    for (size_t i = 0; i < arrays; i++)
        memcpy(tail->array[i], job.array[i], tail->count * real_size(plan->precision));
}

static void run_fused(const sb_step *step, int steps, double second_t)
{
    sb_engine *engine = step->engine;
    const sb_plan *plan = engine->plan;
    const sb_particles *particles = &step->particles;
    sb_kernel_job job = {
        .array = {particles->x[0], particles->x[1], particles->x[2], particles->v[0], particles->v[1], particles->v[2],
                  step->carried[0], step->carried[1], step->carried[2]},
        .count = particles->count & ~(plan->kernels->block - 1),
        .first = step->first,
        .force = &plan->force,
        .t = step->t,
        .h = step->h,
        .second_t = second_t,
        .saved = engine->save_to,
    };
    engine->evaluations += particles->count * (uint64_t)(steps * plan->explicit_evaluations);

    const size_t done = job.count;
    if (done > 0) {
        kernel_in(plan->kernels, plan, steps)(&job);
        if (done == particles->count)
            return;
        for (size_t i = 0; i < step_array_count(plan->method); i++)
            job.array[i] = real_at(job.array[i], plan->precision, done);
        job.first += done;
        job.saved = job.saved ? real_at(job.saved, plan->precision, done) : NULL;
    }

    /* For a particle or two the scalar kernel is quicker than padding, and in strict math it gives the same bits. */
    job.count = particles->count - done;
    if (engine->one_group || (job.count <= 2 && plan->kernels->math == SB_MATH_STRICT))
        kernel_in(plan->scalar_kernels, plan, steps)(&job);
    else
        run_padded(engine, &job, steps);
}

sb_status sb_explicit_step(const sb_step *step)
{
    const sb_plan *plan = step->engine->plan;
    if (plan->kernels && !step->engine->pinned)
        run_fused(step, 1, 0);
    else
        (step->particles.count == 1 ? plan->scalar_arrays : plan->arrays)->staged_step(step);
    return SB_OK;
}

void sb_explicit_step_pair(const sb_step *step, double second_t)
{
    run_fused(step, 2, second_t);
}

sb_status sb_carry_acceleration(const sb_step *step)
{
    sb_accelerate(step, real_round(step->particles.precision, step->t), 0, &step->particles, step->carried);
    return SB_OK;
}
