/* Tries a step of an implicit Runge-Kutta method, as Hairer and Wanner describe for Radau IIA in Solving Ordinary
 * Differential Equations II, section IV.8. Compiled once for each precision; the build names the SYMBOL to define.
 *
 * A fixed step must be solved to round-off, however hard that is. Here a step that is hard to solve is simply halved.
 * So one Jacobian J serves the whole step, and Newton's method stops once it is well within the tolerance. With y = (x,
 * v) and y' = F(t, y), the unknowns are z_i = h sum_j a_ij F(t + c_j h, y + z_j), and the matrix is I - h (a x J). */
#include "integrators/implicit/estimator.h"

#include "integrators/implicit/lu.h"
#include "integrators/passes/jacobian.h"
#include "integrators/runtime/interpreter.h"
#include "integrators/runtime/kernel_table.h"

enum { MOST_UNKNOWNS = 6000, MOST_ITERATIONS = 7 };

typedef struct implicit_estimator {
    error_estimator base;
    const tableau *butcher;
    evaluator *force;
    real rtol, atol;
    size_t stages, group, size; /* `size` is y's, which is laid out as [array * group + particle] */
    sb_job job;                 /* for the force */
    void **arrays;              /* for the force, and then for the graph's Jacobian */

    bool has_graph;
    jacobian graph;
    interpreter derivatives;
    real *entries;

    real *y, *slope, *scale, *point, *error, *spare; /* each of `size` */
    real *z, *kicks, *change;                        /* for each stage; a kick is h F */
    real *jacobian, *matrix, *weights;               /* `weights` is the tableau's a, factored */
    uint32_t *pivots, *weight_pivots;
    double gamma; /* the geometric mean of the eigenvalues of a; Hairer takes the real one, 7% larger */
    bool weights_have_inverse, nodes_are_distinct;

    /* Of the attempt before, whose `z` is still there. */
    double last_t, last_h;
    bool has_last_z;
    void *memory;
} implicit_estimator;

static void point_force_at(implicit_estimator *self, real *y, real *slope)
{
    const state_shape shape = self->force->shape;
    for (size_t k = 0; k < state_size(shape); k++)
        self->arrays[k] = y + k * self->group;
    for (size_t k = 0; k < (size_t)shape.velocities; k++)
        self->arrays[state_size(shape) + k] = slope + ((size_t)shape.positions + k) * self->group;
}

static void find_slope(implicit_estimator *self, real t, real *y, real *slope)
{
    const size_t positions = (size_t)self->force->shape.positions * self->group;
    point_force_at(self, y, slope);
    self->job.t = (double)t;
    sb_evaluate(self->force, TERM_ACCELERATION, &self->job);
    memcpy(slope, y + positions, positions * sizeof(real));
}

static void differentiate_graph(implicit_estimator *self, real t)
{
    const state_shape shape = self->force->shape;
    const size_t positions = (size_t)shape.positions;
    point_force_at(self, self->y, self->spare);
    for (int i = 0; i < self->graph.code.result_count; i++)
        self->arrays[state_size(shape) + (size_t)i] = self->entries + i;
    self->job.t = (double)t;
    if (self->graph.code.count > 0)
        interpret(&self->derivatives, &self->job);
    memset(self->jacobian, 0, self->size * self->size * sizeof(real));
    for (size_t k = 0; k < positions; k++)
        self->jacobian[k * self->size + positions + k] = 1;
    /* The length of a vector has no derivative at zero. */
    for (int i = 0; i < self->graph.code.result_count; i++) {
        const size_t row = (size_t)self->graph.rows[i];
        if (isfinite(self->entries[i]) && !(self->job.held && row < positions && self->job.held[row]))
            self->jacobian[(positions + row) * self->size + (size_t)self->graph.columns[i]] = self->entries[i];
    }
}

static void differentiate_numerically(implicit_estimator *self, real t)
{
    for (size_t column = 0; column < self->size; column++) {
        const real value = self->y[column];
        self->y[column] +=
            LIBM(sqrt)(REAL_EPSILON) * LIBM(fmax)(LIBM(fabs)(value), LIBM(fmin)(1, self->atol / self->rtol));
        const real moved = self->y[column] - value;
        find_slope(self, t, self->y, self->spare);
        self->y[column] = value;
        for (size_t row = 0; row < self->size; row++)
            self->jacobian[row * self->size + column] = (self->spare[row] - self->slope[row]) / moved;
    }
}

/* Factors I - h (a x J), for a square `a` of this many stages. */
static bool factor(implicit_estimator *self, const double *a, size_t stages, real h)
{
    const size_t size = self->size;
    real *entry = self->matrix;
    for (size_t i = 0; i < stages; i++)
        for (size_t row = 0; row < size; row++)
            for (size_t j = 0; j < stages; j++)
                for (size_t column = 0; column < size; column++)
                    *entry++ = (real)(i == j && row == column) -
                               h * (real)a[i * stages + j] * self->jacobian[row * size + column];
    return lu_factor(self->matrix, self->pivots, stages * size);
}

static real mean_square(const implicit_estimator *self, const real *values, size_t count)
{
    real sum = 0;
    for (size_t i = 0; i < count; i++) {
        const real scaled = values[i] / self->scale[i % self->size];
        sum += scaled * scaled;
    }
    return sum / (real)count;
}

/* The polynomial that is 1 at node j and 0 at the others. */
static double lagrange(const tableau *butcher, size_t j, double at)
{
    double value = 1;
    for (size_t k = 0; k < (size_t)butcher->stages; k++)
        value *= k == j ? 1 : (at - butcher->c[k]) / (butcher->c[j] - butcher->c[k]);
    return value;
}

/* Continues the polynomial through the last attempt's start and stages. That attempt ended, or started, where this
 * starts. */
static void guess_stages(implicit_estimator *self, double t, double h)
{
    const tableau *butcher = self->butcher;
    const double start = t == self->last_t ? 0 : 1;
    memset(self->change, 0, self->stages * self->size * sizeof(real));
    for (size_t i = 0; self->has_last_z && self->nodes_are_distinct && i < self->stages; i++) {
        const double at = start + butcher->c[i] * h / self->last_h;
        for (size_t j = 0; j < self->stages; j++) {
            const real weight =
                (real)((at * lagrange(butcher, j, at) - start * lagrange(butcher, j, start)) / butcher->c[j]);
            for (size_t k = 0; k < self->size; k++)
                self->change[i * self->size + k] += weight * self->z[j * self->size + k];
        }
    }
    memcpy(self->z, self->change, self->stages * self->size * sizeof(real));
}

static void evaluate_kicks(implicit_estimator *self, real t, real h)
{
    for (size_t i = 0; i < self->stages; i++) {
        real *kick = self->kicks + i * self->size;
        for (size_t k = 0; k < self->size; k++)
            self->point[k] = self->y[k] + self->z[i * self->size + k];
        find_slope(self, t + h * (real)self->butcher->c[i], self->point, kick);
        for (size_t k = 0; k < self->size; k++)
            kick[k] *= h;
    }
}

/* If each change is `rate` times the one before, the error that is left is rate/(1 - rate) times the last. */
static bool solve_stages(implicit_estimator *self, real t, real h)
{
    const size_t unknowns = self->stages * self->size;
    const real goal = LIBM(fmax)(10 * REAL_EPSILON / self->rtol, LIBM(fmin)((real)0.03, LIBM(sqrt)(self->rtol)));
    real last = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        evaluate_kicks(self, t, h);
        for (size_t e = 0; e < unknowns; e++) {
            self->change[e] = -self->z[e];
            for (size_t j = 0; j < self->stages; j++)
                self->change[e] += (real)self->butcher->a[e / self->size * self->stages + j] *
                                   self->kicks[j * self->size + e % self->size];
        }
        lu_solve(self->matrix, self->pivots, unknowns, self->change);
        for (size_t e = 0; e < unknowns; e++)
            self->z[e] += self->change[e];
        const real size = LIBM(sqrt)(mean_square(self, self->change, unknowns));
        if (size <= goal / 100 || (size < last && size * size / (last - size) <= goal))
            return true;
        if (!(iteration == 0 ? isfinite(size) : size < last))
            return false;
        last = size;
    }
    return false;
}

/* A stiff force would magnify what is left of the error in z, so the kicks come from z = a (h F) where that can be
 * solved. */
static void find_kicks(implicit_estimator *self, real t, real h)
{
    if (!self->weights_have_inverse)
        evaluate_kicks(self, t, h);
    for (size_t k = 0; self->weights_have_inverse && k < self->size; k++) {
        for (size_t i = 0; i < self->stages; i++)
            self->change[i] = self->z[i * self->size + k];
        lu_solve(self->weights, self->weight_pivots, self->stages, self->change);
        for (size_t i = 0; i < self->stages; i++)
            self->kicks[i * self->size + k] = self->change[i];
    }
}

/* Radau IIA has no second weights. Its estimate is how far the kick at the start is from the polynomial through the
 * stages' kicks. A stiff mode would swamp that, so it is damped by (I - gamma h J)^-1. */
static void estimate_from_start(implicit_estimator *self, const real *slope, real h)
{
    for (size_t k = 0; k < self->size; k++)
        self->error[k] = h * slope[k];
    for (size_t j = 0; j < self->stages; j++) {
        const real weight = (real)lagrange(self->butcher, j, 0);
        for (size_t k = 0; k < self->size; k++)
            self->error[k] -= weight * self->kicks[j * self->size + k];
    }
    for (size_t k = 0; k < self->size; k++)
        self->error[k] *= (real)self->gamma;
    lu_solve(self->matrix, self->pivots, self->size, self->error);
}

static real estimate_error(implicit_estimator *self, real t, real h, bool is_doubtful)
{
    const tableau *butcher = self->butcher;
    if (butcher->embedded) {
        memset(self->error, 0, self->size * sizeof(real));
        for (size_t e = 0; e < self->stages * self->size; e++)
            self->error[e % self->size] +=
                (real)(butcher->b[e / self->size] - butcher->embedded[e / self->size]) * self->kicks[e];
        return mean_square(self, self->error, self->size);
    }
    if (!factor(self, &self->gamma, 1, h))
        return (real)INFINITY;
    estimate_from_start(self, self->slope, h);
    if (is_doubtful &&
        mean_square(self, self->error, self->size) > 1) { /* damp it once more, through the force itself */
        for (size_t k = 0; k < self->size; k++)
            self->point[k] = self->y[k] + self->error[k];
        find_slope(self, t, self->point, self->spare);
        estimate_from_start(self, self->spare, h);
    }
    return mean_square(self, self->error, self->size);
}

static void load_state(implicit_estimator *self, const sb_job *job)
{
    const size_t positions = (size_t)self->force->shape.positions;
    const size_t velocities = (size_t)self->force->shape.velocities;
    for (size_t e = 0; e < self->size; e++) {
        const size_t k = e / self->group;
        self->y[e] = ((const real *)job->arrays[k])[e % self->group];
        self->slope[e] = ((const real *)job->arrays[k + (k < positions ? positions : velocities)])[e % self->group];
        self->scale[e] = self->atol + self->rtol * LIBM(fabs)(self->y[e]);
    }
    self->job.first = job->first;
    self->job.held = job->held;
    self->job.held_stride = job->held_stride;
}

static double attempt(error_estimator *base, const sb_job *job, void *const *result, bool is_new, double *next_h)
{
    implicit_estimator *self = (implicit_estimator *)base;
    const real t = (real)job->t;
    const real h = (real)job->h;
    const bool is_retry = !is_new && job->t == self->last_t;
    load_state(self, job);
    if (!is_retry)
        (self->has_graph ? differentiate_graph : differentiate_numerically)(self, t);
    self->has_last_z &= !is_new;
    guess_stages(self, job->t, job->h);
    self->last_t = job->t;
    self->last_h = job->h;
    self->has_last_z = factor(self, self->butcher->a, self->stages, h) && solve_stages(self, t, h);
    if (!self->has_last_z) {
        *next_h = job->h / 2;
        for (size_t e = 0; e < self->size; e++)
            ((real *)result[e / self->group])[e % self->group] = self->y[e];
        return HUGE_VAL;
    }

    find_kicks(self, t, h);
    for (size_t e = 0; e < self->size; e++) {
        real sum = 0;
        for (size_t j = 0; j < self->stages; j++)
            sum += (real)self->butcher->b[j] * self->kicks[j * self->size + e];
        const real end = ((real *)result[e / self->group])[e % self->group] = self->y[e] + sum;
        self->scale[e] = LIBM(fmax)(self->scale[e], self->atol + self->rtol * LIBM(fabs)(end));
    }
    return (double)estimate_error(self, t, h, is_new || is_retry);
}

static void destroy(error_estimator *base)
{
    implicit_estimator *self = (implicit_estimator *)base;
    sb_jacobian_free(&self->graph);
    free(self->derivatives.memory);
    free(self->memory);
    free(self);
}

static bool allocate(implicit_estimator *self)
{
    const size_t size = self->size;
    const size_t unknowns = self->stages * size;
    const size_t entries = (size_t)self->graph.code.result_count;
    const struct {
        real **vector;
        size_t length;
    } parts[] = {{&self->y, size},
                 {&self->slope, size},
                 {&self->scale, size},
                 {&self->point, size},
                 {&self->error, size},
                 {&self->spare, size},
                 {&self->z, unknowns},
                 {&self->kicks, unknowns},
                 {&self->change, unknowns},
                 {&self->jacobian, size * size},
                 {&self->matrix, unknowns * unknowns},
                 {&self->weights, self->stages * self->stages},
                 {&self->entries, entries}};
    const size_t pointers = 2 * state_size(self->force->shape) + entries;
    size_t reals = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        reals += parts[i].length;
    self->arrays = self->memory =
        calloc(1, pointers * sizeof(double) + reals * sizeof(real) + (unknowns + self->stages) * sizeof(uint32_t));
    if (!self->memory)
        return false;
    real *next = (real *)((double *)self->memory + pointers);
    for (size_t i = 0; i < COUNT_OF(parts); next += parts[i++].length)
        *parts[i].vector = next;
    self->pivots = (uint32_t *)(void *)next;
    self->weight_pivots = self->pivots + unknowns;
    return true;
}

static void study_tableau(implicit_estimator *self)
{
    const tableau *butcher = self->butcher;
    for (size_t i = 0; i < self->stages * self->stages; i++)
        self->weights[i] = (real)butcher->a[i];
    self->weights_have_inverse = lu_factor(self->weights, self->weight_pivots, self->stages);
    self->gamma = 1;
    for (size_t i = 0; i < self->stages; i++)
        self->gamma *= pow(fabs((double)self->weights[i * self->stages + i]), 1 / (double)self->stages);
    self->nodes_are_distinct = true;
    for (size_t i = 0; i < self->stages; i++)
        for (size_t j = 0; j <= i; j++)
            self->nodes_are_distinct &= fabs(butcher->c[i] - (j == i ? 0 : butcher->c[j])) > 0.01;
}

sb_status SYMBOL(const integrator_setup *setup, const sb_tolerance *tolerance, error_estimator **made)
{
    const kernel_recipe *recipe = &setup->kernels->recipe;
    const tableau *butcher = &recipe->method->butcher;
    const size_t group = group_of(setup->force, setup->capacity);
    const size_t size = state_size(setup->force->shape) * group;
    implicit_estimator *self = size * (size_t)butcher->stages <= MOST_UNKNOWNS ? malloc(sizeof *self) : NULL;
    if (!self)
        return SB_NO_MEMORY;
    *self = (implicit_estimator){.base = {attempt, destroy, 0},
                                 .butcher = butcher,
                                 .force = setup->force,
                                 .rtol = (real)tolerance->rtol,
                                 .atol = (real)tolerance->atol,
                                 .stages = (size_t)butcher->stages,
                                 .group = group,
                                 .size = size};
    const sb_status derived =
        recipe->force && group == 1 ? sb_differentiate(recipe->force, &self->graph) : SB_UNSUPPORTED;
    self->has_graph = derived == SB_OK;
    self->derivatives = (interpreter){.code = &self->graph.code,
                                      .scalar = sb_find_isa_code(SB_ISA_SCALAR, PRECISION),
                                      .shape = setup->force->shape,
                                      .tile = 1};
    if (derived == SB_NO_MEMORY || !allocate(self) ||
        (self->graph.code.count > 0 && !sb_equip_interpreter(&self->derivatives, PRECISION, false))) {
        destroy(&self->base);
        return SB_NO_MEMORY;
    }
    study_tableau(self);
    self->job = force_job(setup->force, self->arrays, 0, group, 0);
    *made = &self->base;
    return SB_OK;
}
