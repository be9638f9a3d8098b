/* Runs a method that is written in C against the released sb_step: a plug-in's, or a program's own. That has three
 * axes, so a system with fewer is padded with axes that stay at zero. */
#include "integrators/stepping/schemes.h"

/* Particles in a call, which also bounds the scratch arrays. */
enum { FOREIGN_TILE = 256 };

/* What a step's `engine` points to. sb_step_force reads the first member inside plug-ins, so that must stay first. */
typedef struct sb_engine {
    const sb_force *force;
    const struct foreign_method *owner;
} sb_engine;

typedef struct foreign_method {
    integrator base;
    sb_engine engine;
    const sb_method *method;
    evaluator *force;
    const sb_job *job; /* that is under way */
    void *workspace;
    void *scratch[SB_MAX_SCRATCH];
    size_t axes;   /* that the system has */
    void *padding; /* a tile for the position and one for the velocity of each missing axis; or NULL */
} foreign_method;

static void accelerate(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3])
{
    const foreign_method *self = step->engine->owner;
    void *arrays[9];
    for (size_t axis = 0; axis < self->axes; axis++) {
        arrays[axis] = at->x[axis];
        arrays[self->axes + axis] = at->v[axis];
        arrays[2 * self->axes + axis] = a[axis];
    }
    for (size_t axis = self->axes; axis < 3; axis++)
        memset(a[axis], 0, at->count * real_size(at->precision));
    sb_job job = force_job(self->force, arrays, step->first + offset, at->count, t);
    job.held = self->job->held ? self->job->held + offset : NULL;
    job.held_stride = self->job->held_stride;
    sb_evaluate(self->force, TERM_ACCELERATION, &job);
}

static sb_status call(foreign_method *self, sb_status (*function)(const sb_step *), const sb_job *job)
{
    const sb_precision precision = self->force->precision;
    sb_step step = {.particles = {.count = job->count, .precision = precision},
                    .t = job->t,
                    .h = job->h,
                    .scratch = self->scratch,
                    .workspace = self->workspace,
                    .method = self->method,
                    .first = job->first,
                    .coupled = self->force->coupled,
                    .ignores_velocity = self->force->ignores_velocity,
                    .accelerate = accelerate,
                    .engine = &self->engine};
    for (size_t axis = 0; axis < self->axes; axis++) {
        step.particles.x[axis] = real_at(job->arrays[axis], precision, job->offset);
        step.particles.v[axis] = real_at(job->arrays[self->axes + axis], precision, job->offset);
    }
    for (size_t axis = self->axes; axis < 3; axis++) {
        const size_t bytes = job->count * real_size(precision);
        step.particles.x[axis] = memset(real_at(self->padding, precision, 2 * axis * FOREIGN_TILE), 0, bytes);
        step.particles.v[axis] = memset(real_at(self->padding, precision, (2 * axis + 1) * FOREIGN_TILE), 0, bytes);
    }
    for (size_t i = 0; i < self->base.carried; i++)
        step.carried[i] = real_at(job->arrays[2 * self->axes + i], precision, job->offset);
    self->job = job;
    return function(&step);
}

static sb_status step(integrator *base, const sb_job *job)
{
    foreign_method *self = (foreign_method *)base;
    return call(self, self->method->step, job);
}

static sb_status start(integrator *base, const sb_job *job)
{
    foreign_method *self = (foreign_method *)base;
    return call(self, self->method->start, job);
}

static void destroy(integrator *base)
{
    foreign_method *self = (foreign_method *)base;
    if (self->workspace && self->method->destroy)
        self->method->destroy(self->workspace);
    free(self->scratch[0]);
    free(self->padding);
    free(self);
}

sb_status sb_create_foreign(const integrator_setup *setup, integrator **made)
{
    const sb_method *method = setup->method;
    evaluator *force = setup->force;
    if (method->carried < 0 || method->carried > SB_MAX_CARRIED || method->scratch < 0 ||
        method->scratch > SB_MAX_SCRATCH)
        return SB_INVALID;
    if (force->shape.positions > 3 || force->shape.velocities != force->shape.positions)
        return SB_UNSUPPORTED;
    foreign_method *self = alloc_lines(sizeof *self);
    if (!self)
        return SB_NO_MEMORY;
    self->base = (integrator){.step = step,
                              .start = method->start ? start : NULL,
                              .destroy = destroy,
                              .tile = FOREIGN_TILE,
                              .carried = (size_t)method->carried};
    self->engine = (sb_engine){force->force, self};
    self->method = method;
    self->force = force;
    self->axes = (size_t)force->shape.positions;
    self->padding = self->axes < 3 ? alloc_lines((size_t)STATE_ARRAYS * FOREIGN_TILE * sizeof(double)) : NULL;

    const size_t stride =
        array_stride(force->coupled ? setup->capacity : smaller(FOREIGN_TILE, setup->capacity), force->precision);
    void *block =
        method->scratch > 0 ? alloc_lines((size_t)method->scratch * stride * real_size(force->precision)) : NULL;
    for (size_t i = 0; block && i < (size_t)method->scratch; i++)
        self->scratch[i] = real_at(block, force->precision, i * stride);
    if (method->create)
        self->workspace = method->create(method, group_of(force, setup->capacity));
    if ((method->scratch > 0 && !block) || (method->create && !self->workspace) || (self->axes < 3 && !self->padding)) {
        destroy(&self->base);
        return SB_NO_MEMORY;
    }
    *made = &self->base;
    return SB_OK;
}
