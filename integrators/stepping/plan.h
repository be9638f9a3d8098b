/* A stepper: what it decides once, and what each of its threads works with. */
#pragma once

#include "integrators/internal/integrator.h"
#include "integrators/runtime/kernel_table.h"
#include "integrators/walls/walls.h"

typedef struct worker {
    _Alignas(CACHE_LINE) evaluator *force; /* threads write to their own workers, so each gets its own lines */
    integrator *method;
    wall_solver *walls; /* NULL if there are none */
    sb_status status;
} worker;

struct sb_stepper {
    const sb_method *method;
    sb_force force;
    sb_walls walls; /* rounded inward to the precision */
    double snap;
    sb_mode mode;
    kernel_table kernels;

    void **arrays; /* the caller's state, and then the carried arrays */
    size_t count, capacity;
    void *carried;        /* the block that holds those */
    const bool *stopped;  /* if not NULL, marks the particles that take no more steps */
    double carried_for_h; /* the step length that they were made for; 0 when they are stale */

    int threads;
    struct team *team;
    worker *workers; /* one for each thread */
};

/* Start from zero. Returns what the method's integrator_maker does. Call sb_free_worker either way. */
sb_status sb_equip_worker(sb_stepper *stepper, worker *one);
void sb_free_worker(worker *one);

/* With `restart`, the carried values are made first. Walls may leave some particles unfinished: see walls.h. */
static inline sb_status begin_step(const worker *one, sb_job *job, bool restart)
{
    integrator *method = one->method;
    const sb_status status = restart && method->start ? method->start(method, job) : SB_OK;
    if (status != SB_OK)
        return status;
    return one->walls ? sb_begin_step_between_walls(one->walls, job) : method->step(method, job);
}

/* Returns the first failure, of which `so_far` may be one. */
static inline sb_status finish_step(const worker *one, const sb_job *job, sb_status so_far)
{
    const sb_status status = one->walls ? sb_finish_step_between_walls(one->walls, job) : SB_OK;
    return so_far == SB_OK ? status : so_far;
}

static inline sb_status step_with_walls(const worker *one, sb_job *job, bool restart)
{
    return finish_step(one, job, begin_step(one, job, restart));
}
