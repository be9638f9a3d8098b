/* An implicit method that takes Newton's iterations across SIMD lanes. The few particles for which plain iterations do
 * not converge go to the careful solver of stages.c, and so do all under a force that has no graph. */
#include "integrators/graph/graph.h"
#include "integrators/implicit/iteration.h"
#include "integrators/implicit/stages.h"
#include "integrators/runtime/interpreter.h"
#include "integrators/runtime/kernel_table.h"
#include "integrators/stepping/schemes.h"

/* Each iteration doubles the digits, so one that needs more than this was not near its root. */
enum { MOST_ITERATIONS = 12, TILE = 128 };

typedef struct lane_solver {
    integrator base;
    integrator *careful;
    evaluator *force;
    newton_iteration iteration;
    uint64_t evaluations; /* in an iteration */
    size_t results, held; /* arrays that it replaces, and that follow those */

    /* The iteration has inputs and results as a force has, and so runs as one does. */
    sb_formula as_force;
    kernel_table kernels;
    interpreter interpreted;

    void **arrays; /* its inputs, and then its results, which are the first inputs again */
    void *scratch, *padding;
} lane_solver;

/* Returns how many particles are to be solved. */
static size_t start_tile(const lane_solver *self, const sb_job *job, size_t first, size_t count)
{
    const sb_precision precision = self->force->precision;
    const state_shape shape = self->force->shape;
    const size_t own = state_size(shape);
    for (size_t k = 0; k < own; k++)
        self->arrays[self->results + self->held + k] = self->arrays[k] =
            real_at(job->arrays[k], precision, job->offset + first);
    for (size_t q = 0; own + q + 1 < self->results; q++)
        memcpy(self->arrays[own + q], self->arrays[(size_t)shape.positions + q / (size_t)self->iteration.stages],
               count * real_size(precision));
    void *const progress = self->arrays[self->results - 1];
    for (size_t i = 0; i < count; i++)
        real_set(progress, precision, i, HUGE_VAL);
    for (size_t k = 0; k < self->held; k++)
        for (size_t i = 0; i < count; i++)
            real_set(self->arrays[self->results + k], precision, i,
                     job->held && job->held[k * job->held_stride + first + i]);
    size_t open = count;
    for (size_t i = 0; job->h_each && i < count; i++) {
        if (real_get(job->h_each, precision, first + i) == 0) {
            real_set(progress, precision, i, SOLVED);
            open--;
        }
    }
    return open;
}

/* Returns how many particles are not solved. */
static size_t iterate(lane_solver *self, const sb_job *tile, size_t open)
{
    const void *const progress = self->arrays[self->results - 1];
    size_t unsolved = open;
    for (size_t i = 0; i < MOST_ITERATIONS && open > 0; i++) {
        self->force->evaluations += open * self->evaluations;
        if (has_kernel(&self->kernels, TASK_ACCELERATION) && !tile->h_each)
            run_kernel(&self->kernels, TASK_ACCELERATION, tile, self->padding);
        else
            interpret(&self->interpreted, tile);
        open = unsolved = 0;
        for (size_t lane = 0; lane < tile->count; lane++) {
            const double size = real_get(progress, self->force->precision, lane);
            open += size > 0;
            unsolved += size >= 0;
        }
    }
    return unsolved;
}

static sb_status step_carefully(const lane_solver *self, const sb_job *job, size_t element)
{
    sb_job one = *job;
    one.offset += element;
    one.first += element;
    one.count = 1;
    one.held = job->held ? job->held + element : NULL;
    if (job->h_each) {
        one.t = real_get(job->t_each, self->force->precision, element);
        one.h = real_get(job->h_each, self->force->precision, element);
    }
    return self->careful->step(self->careful, &one);
}

static sb_status step(integrator *base, const sb_job *job)
{
    lane_solver *self = (lane_solver *)base;
    sb_job tile = {.arrays = self->arrays, .value = job->value, .each = job->each, .t = job->t, .h = job->h};
    tile.tail_may_differ = job->tail_may_differ && job->count == 1; /* so it rounds as a job with `h_each` does */
    sb_status status = SB_OK;
    for (size_t first = 0; first < job->count && status == SB_OK; first += tile.count) {
        tile.first = job->first + first;
        tile.count = smaller(TILE, job->count - first);
        if (job->h_each) {
            tile.t_each = real_at(job->t_each, self->force->precision, first);
            tile.h_each = real_at(job->h_each, self->force->precision, first);
        }
        const size_t unsolved = iterate(self, &tile, start_tile(self, job, first, tile.count));
        for (size_t lane = 0; unsolved > 0 && lane < tile.count && status == SB_OK; lane++)
            if (real_get(self->arrays[self->results - 1], self->force->precision, lane) != SOLVED)
                status = step_carefully(self, job, first + lane);
    }
    return status;
}

static sb_status compile(integrator *base, const sb_compiler *compiler, size_t count, bool takes_single_particles)
{
    lane_solver *self = (lane_solver *)base;
    const sb_status status = sb_fill_kernel_table(&self->kernels, compiler, count, takes_single_particles);
    base->has_own_kernel = has_kernel(&self->kernels, TASK_ACCELERATION);
    return status;
}

static void destroy(integrator *base)
{
    lane_solver *self = (lane_solver *)base;
    self->careful->destroy(self->careful);
    sb_program_free(&self->iteration.code);
    void *const blocks[] = {self->interpreted.memory, self->arrays, self->scratch, self->padding, self};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static bool equip(lane_solver *self, const integrator_setup *setup)
{
    const sb_precision precision = self->force->precision;
    const size_t own = state_size(self->force->shape);
    const program *code = &self->iteration.code;
    self->results = (size_t)code->result_count;
    self->held = setup->has_walls ? (size_t)self->force->shape.positions : 0;
    self->as_force = (sb_formula){.shape = {(int)self->held, code->result_count},
                                  .terms = {[TERM_ACCELERATION] = *code, [TERM_UNDAMPED] = *code},
                                  .hash = code->hash};
    kernel_recipe recipe = setup->kernels->recipe;
    recipe.method = NULL;
    recipe.force = &self->as_force;
    self->kernels = sb_make_kernel_table(&recipe, setup->kernels->lanes);
    self->interpreted = (interpreter){.code = code,
                                      .wide = sb_find_isa_code(recipe.isa, precision),
                                      .scalar = sb_find_isa_code(SB_ISA_SCALAR, precision),
                                      .shape = self->as_force.shape,
                                      .tile = setup->capacity};

    const size_t inputs = self->results + self->held;
    const size_t stride = array_stride(smaller(TILE, setup->capacity + 1), precision);
    self->arrays = calloc(inputs + self->results, sizeof(void *));
    self->scratch = alloc_lines((inputs - own) * stride * real_size(precision));
    self->padding = alloc_lines(sb_padding_size(&self->kernels));
    if (!self->arrays || !self->scratch || !self->padding)
        return false;
    for (size_t k = own; k < inputs; k++)
        self->arrays[k] = real_at(self->scratch, precision, (k - own) * stride);
    memcpy(self->arrays + inputs, self->arrays, self->results * sizeof(void *));
    return sb_equip_interpreter(&self->interpreted, precision, false);
}

sb_status sb_create_implicit(const integrator_setup *setup, integrator **made)
{
    const kernel_recipe *recipe = &setup->kernels->recipe;
    const sb_precision precision = setup->force->precision;
    sb_status status = (precision == SB_F64 ? sb_create_careful_f64 : sb_create_careful_f32)(setup, made);
    if (status != SB_OK || !recipe->force)
        return status;

    lane_solver *self = calloc(1, sizeof *self);
    if (!self) {
        (*made)->destroy(*made);
        *made = NULL;
        return SB_NO_MEMORY;
    }
    const tableau *butcher = &sb_rule_of(setup->method)->butcher;
    self->base = (integrator){.step = step,
                              .compile = compile,
                              .destroy = destroy,
                              .tile = SIZE_MAX,
                              .takes_own_times = true,
                              .uses_simd = true};
    self->careful = *made;
    self->force = setup->force;
    self->evaluations = (uint64_t)butcher->stages;
    status = sb_write_newton_iteration(butcher, recipe->force, precision, setup->has_walls, &self->iteration);
    if (status == SB_UNSUPPORTED) {
        free(self);
        return SB_OK;
    }
    *made = status == SB_OK && equip(self, setup) ? &self->base : NULL;
    if (!*made)
        destroy(&self->base);
    return *made ? SB_OK : SB_NO_MEMORY;
}
