/* A step of any implicit Runge-Kutta method, however hard it is to solve. Compiled once for each precision; the build
 * names the SYMBOL to define.
 *
 * The tableau falls into blocks: runs of stages that depend on each other, and on no later one. They are solved in
 * turn. Radau IIA is one block, a diagonally implicit method has one for each stage, and an explicit stage needs no
 * solving. */
#include "integrators/implicit/stages.h"

#include "integrators/implicit/newton.h"
#include "integrators/internal/kernels.h"

/* The Jacobian is dense: beyond this, its memory and its factoring are out of reach. */
enum { MOST_UNKNOWNS = 6000 };

typedef struct implicit_method {
    integrator base;
    const tableau *butcher;
    equation e;
    real *x0, *v0;            /* the state before the step */
    real *velocities, *kicks; /* of each stage: u, and h f */
    bool ends_on_last_stage;  /* as Radau IIA does */
    void *memory;
} implicit_method;

static double entry(const tableau *butcher, size_t row, size_t column)
{
    return butcher->a[row * (size_t)butcher->stages + column];
}

static size_t end_of_block(const tableau *butcher, size_t first)
{
    size_t end = first + 1;
    for (size_t row = first; row < end; row++)
        for (size_t column = end; column < (size_t)butcher->stages; column++)
            end = entry(butcher, row, column) != 0 ? column + 1 : end;
    return end;
}

/* Sets `x` and `v` to the start's, plus what the first `stages` stages add with these weights. */
static void combine_stages(const implicit_method *self, const double *weights, size_t stages, real h, real *x, real *v)
{
    const size_t width = self->e.width;
    for (size_t k = 0; k < width; k++) {
        real mean_velocity = 0;
        real kick = 0;
        for (size_t j = 0; j < stages; j++) {
            mean_velocity += (real)weights[j] * self->velocities[j * width + k];
            kick += (real)weights[j] * self->kicks[j * width + k];
        }
        x[k] = k < self->e.positions ? self->x0[k] + h * mean_velocity : 0;
        v[k] = self->v0[k] + kick;
    }
}

static void pose_block(implicit_method *self, size_t first, size_t end, real t, real h)
{
    equation *e = &self->e;
    const tableau *butcher = self->butcher;
    e->stages = end - first;
    e->size = e->stages * e->width;
    e->reach = 0;
    e->u = self->velocities + first * e->width;
    for (size_t i = 0; i < e->stages; i++) {
        real row_sum = 0;
        for (size_t j = 0; j < e->stages; j++)
            row_sum += LIBM(fabs)(e->alpha[i * e->stages + j] = h * (real)entry(butcher, first + i, first + j));
        e->reach = row_sum > e->reach ? row_sum : e->reach;
        e->tau[i] = t + h * (real)butcher->c[first + i];
        combine_stages(self, &butcher->a[(first + i) * (size_t)butcher->stages], first, h, e->p + i * e->width,
                       e->b + i * e->width);
        memcpy(e->u + i * e->width, e->reach > 0 ? self->v0 : e->b, e->width * sizeof(real));
    }
}

/* A stiff force magnifies what is left of the error in u. So h f comes from the equations, a (h f) = u - b, where those
 * can be solved for it. */
static void find_kicks(implicit_method *self, size_t first, real h)
{
    equation *e = &self->e;
    real *kicks = self->kicks + first * e->width;
    for (size_t i = 0; i < e->stages * e->stages; i++)
        e->matrix[i] = (real)entry(self->butcher, first + i / e->stages, first + i % e->stages);
    if (!lu_factor(e->matrix, e->pivots, e->stages)) {
        evaluate_guess(e);
        for (size_t i = 0; i < e->size; i++)
            kicks[i] = h * e->f[i];
        return;
    }
    for (size_t k = 0; k < e->width; k++) {
        for (size_t i = 0; i < e->stages; i++)
            e->change[i] = e->u[i * e->width + k] - e->b[i * e->width + k];
        lu_solve(e->matrix, e->pivots, e->stages, e->change);
        for (size_t i = 0; i < e->stages; i++)
            kicks[i * e->width + k] = e->change[i];
    }
}

/* A state whose squares overflow has blown up, and that is a result rather than a failure of the solve. */
static bool has_blown_up(const implicit_method *self)
{
    return !(largest(self->x0, self->e.positions) + self->e.start_speed < LIBM(sqrt)(REAL_MAX));
}

/* Leaves the new state in `x0` and `v0`. */
static sb_status step_group(implicit_method *self, real t, real h)
{
    equation *e = &self->e;
    const size_t stages = (size_t)self->butcher->stages;
    e->start_speed = largest(self->v0, e->width);
    for (size_t first = 0; first < stages; first += e->stages) {
        pose_block(self, first, end_of_block(self->butcher, first), t, h);
        if (e->reach > 0 && !solve(e)) {
            if (!has_blown_up(self))
                return SB_SOLVE_FAILED;
            for (size_t i = 0; i < e->size; i++)
                e->u[i] = (real)NAN;
        }
        find_kicks(self, first, h);
    }
    combine_stages(self, self->butcher->b, stages, h, self->x0, self->v0);
    if (self->ends_on_last_stage) /* which keeps a velocity that has decayed far below the start's */
        memcpy(self->v0, self->velocities + (stages - 1) * e->width, e->width * sizeof(real));
    return SB_OK;
}

static void copy_state(const implicit_method *self, const sb_job *job, size_t first, bool inward)
{
    const size_t count = self->e.job.count;
    const state_shape shape = self->e.force->shape;
    for (int k = 0; k < shape.positions + shape.velocities; k++) {
        real *own =
            k < shape.positions ? self->x0 + (size_t)k * count : self->v0 + (size_t)(k - shape.positions) * count;
        real *theirs = (real *)job->arrays[k] + job->offset + first;
        for (size_t i = 0; i < count; i++)
            *(inward ? own + i : theirs + i) = *(inward ? theirs + i : own + i);
    }
}

static sb_status step(integrator *base, const sb_job *job)
{
    implicit_method *self = (implicit_method *)base;
    sb_status status = SB_OK;
    self->e.job.each = job->each;
    for (size_t first = 0; first < job->count && status == SB_OK; first += self->e.job.count) {
        self->e.job.first = job->first + first;
        self->e.job.held = job->held ? job->held + first : NULL;
        self->e.job.held_stride = job->held_stride;
        copy_state(self, job, first, true);
        status = step_group(self, (real)job->t, (real)job->h);
        copy_state(self, job, first, false);
        self->e.force->careful_steps += self->e.job.count;
    }
    return status;
}

static void destroy(integrator *base)
{
    free(((implicit_method *)base)->memory);
    free(base);
}

static bool allocate(implicit_method *self, size_t block)
{
    equation *e = &self->e;
    const size_t size = block * e->width;
    const size_t all = (size_t)self->butcher->stages * e->width;
    const struct {
        real **vector;
        size_t length;
    } parts[] = {{&e->alpha, block * block},
                 {&e->tau, block},
                 {&e->p, size},
                 {&e->b, size},
                 {&e->x, size},
                 {&e->f, size},
                 {&e->change, size},
                 {&e->old_u, size},
                 {&e->old_change, size},
                 {&e->nudged_f, e->width},
                 {&e->matrix, size * size},
                 {&self->x0, e->width},
                 {&self->v0, e->width},
                 {&self->velocities, all},
                 {&self->kicks, all}};
    const size_t pointers = state_size(e->force->shape) + (size_t)e->force->shape.velocities;
    size_t reals = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        reals += parts[i].length;
    e->arrays = self->memory =
        calloc(1, (pointers + 1) * sizeof(double) + reals * sizeof(real) + size * sizeof(uint32_t));
    if (!self->memory)
        return false;
    real *next = (real *)((double *)self->memory + pointers);
    for (size_t i = 0; i < COUNT_OF(parts); next += parts[i++].length)
        *parts[i].vector = next;
    e->pivots = (uint32_t *)(void *)next;
    return true;
}

sb_status SYMBOL(const integrator_setup *setup, integrator **made)
{
    const tableau *butcher = &sb_rule_of(setup->method)->butcher;
    const size_t stages = (size_t)butcher->stages;
    const size_t group = group_of(setup->force, setup->capacity);
    const size_t width = group * (size_t)setup->force->shape.velocities;
    size_t block = 0;
    for (size_t first = 0, end; first < stages; first = end) {
        end = end_of_block(butcher, first);
        block = end - first > block ? end - first : block;
    }

    implicit_method *self = block * width <= MOST_UNKNOWNS ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return SB_NO_MEMORY;
    self->base = (integrator){.step = step, .destroy = destroy, .tile = SIZE_MAX};
    self->butcher = butcher;
    self->e =
        (equation){.force = setup->force, .width = width, .positions = group * (size_t)setup->force->shape.positions};
    self->ends_on_last_stage = last_stage_is_the_end(butcher);
    if (!allocate(self, block)) {
        free(self);
        return SB_NO_MEMORY;
    }
    self->e.job = force_job(setup->force, self->e.arrays, 0, group, 0);
    *made = &self->base;
    return SB_OK;
}
