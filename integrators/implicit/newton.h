/* Newton's method for stages that depend on each other. Part of stages.c.
 *
 * The unknowns are the stages' velocities u. With alpha = h a for these stages of the tableau, and p and b for what the
 * earlier stages have added to the position and the velocity, stage i has
 *
 *     x_i = p_i + sum_j alpha_ij u_j,     R_i = b_i + sum_j alpha_ij f(tau_j, x_j, u_j) - u_i = 0,
 *     -dR_i/du_j = delta_ij - alpha_ij df_j/dv - sum_k alpha_ik alpha_kj df_k/dx. */
#pragma once

#include "integrators/implicit/lu.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"

enum { MAX_ITERATIONS = 200, MAX_HALVINGS = 30, NOISE_ULPS = 64 };

/* The equations of one group of particles. A stage has `width` elements, as [velocity * particles + particle], of which
 * the first `positions` have a position. A vector has `size` elements, one stage after another. */
typedef struct equation {
    evaluator *force;
    sb_job job; /* for the force */
    void **arrays;
    size_t stages, width, positions, size;
    real *alpha, *tau;
    real reach; /* the largest sum of a row of |alpha| */
    real *p, *b;
    real *u, *x, *f; /* the present guess, its position, and the force there */
    real *change;    /* Newton's correction to the guess */
    real *old_u, *old_change;
    real *nudged_f;
    real *matrix;
    uint32_t *pivots;
    real start_speed; /* the largest velocity before the step */
    real stiffness;   /* the largest element of the matrix's part from df/dx */
} equation;

/* NaN if any element is. */
static real largest(const real *vector, size_t size)
{
    real result = 0;
    for (size_t i = 0; i < size; i++)
        if (LIBM(fabs)(vector[i]) > result || isnan(vector[i]))
            result = LIBM(fabs)(vector[i]);
    return result;
}

static void force(equation *e, real t, real *x, real *v, real *a)
{
    void **array = e->arrays;
    for (size_t at = 0; at < e->positions; at += e->job.count)
        *array++ = x + at;
    for (size_t at = 0; at < e->width; at += e->job.count, array++) {
        array[0] = v + at;
        array[e->force->shape.velocities] = a + at;
    }
    e->job.t = (double)t;
    sb_evaluate(e->force, TERM_ACCELERATION, &e->job);
}

/* Adds sum_j alpha_ij slopes_j to the first `count` elements of each stage i. */
static void add_weighted(const equation *e, real *sums, const real *slopes, size_t count)
{
    for (size_t i = 0; i < e->stages; i++)
        for (size_t j = 0; j < e->stages; j++)
            for (size_t k = 0; k < count; k++)
                sums[i * e->width + k] += e->alpha[i * e->stages + j] * slopes[j * e->width + k];
}

static void evaluate_guess(equation *e)
{
    memcpy(e->x, e->p, e->size * sizeof(real));
    add_weighted(e, e->x, e->u, e->positions);
    for (size_t i = 0; i < e->stages; i++)
        force(e, e->tau[i], e->x + i * e->width, e->u + i * e->width, e->f + i * e->width);
}

/* Puts into `nudged_f` the derivative of stage k's force by one element of its position or velocity, as a forward
 * difference. */
static void differentiate(equation *e, size_t k, real *element, real nudge)
{
    const size_t first = k * e->width;
    const real value = *element;
    *element = value + nudge;
    const real moved = *element - value;
    force(e, e->tau[k], e->x + first, e->u + first, e->nudged_f);
    *element = value;
    for (size_t row = 0; row < e->width; row++)
        e->nudged_f[row] = moved != 0 ? (e->nudged_f[row] - e->f[first + row]) / moved : 0;
}

/* Subtracts weight * alpha_ik * `nudged_f` from each stage i's rows in one column of the matrix. */
static void subtract_derivative(const equation *e, size_t k, size_t column, real weight)
{
    for (size_t i = 0; i < e->stages; i++)
        for (size_t row = 0; row < e->width; row++)
            e->matrix[(i * e->width + row) * e->size + column] -=
                weight * e->alpha[i * e->stages + k] * e->nudged_f[row];
}

static bool factor_jacobian(equation *e)
{
    const real speed = largest(e->u, e->size);
    const real distance = largest(e->x, e->size);
    const real kick = e->reach * largest(e->f, e->size) + largest(e->b, e->size); /* a scale for a state at zero */
    const real x_nudge = LIBM(sqrt)(REAL_EPSILON) * (distance > 0 ? distance + e->reach * speed : e->reach * kick);
    const real v_nudge = LIBM(sqrt)(REAL_EPSILON) * (speed > 0 ? speed + largest(e->b, e->size) : kick);
    memset(e->matrix, 0, e->size * e->size * sizeof(real));
    for (size_t k = 0; k < e->stages; k++) {
        for (size_t column = 0; column < e->positions; column++) {
            differentiate(e, k, &e->x[k * e->width + column], x_nudge);
            for (size_t j = 0; j < e->stages; j++)
                subtract_derivative(e, k, j * e->width + column, e->alpha[k * e->stages + j]);
        }
    }
    e->stiffness = largest(e->matrix, e->size * e->size);
    for (size_t i = 0; i < e->size; i++)
        e->matrix[i * e->size + i] += 1;
    for (size_t column = 0; !e->force->ignores_velocity && column < e->size; column++) {
        differentiate(e, column / e->width, &e->u[column], v_nudge);
        subtract_derivative(e, column / e->width, column, 1);
    }
    return lu_factor(e->matrix, e->pivots, e->size);
}

/* Fills `change` for the present guess, and returns its size. */
static real find_change(const equation *e)
{
    for (size_t i = 0; i < e->size; i++)
        e->change[i] = e->b[i] - e->u[i];
    add_weighted(e, e->change, e->f, e->width);
    lu_solve(e->matrix, e->pivots, e->size, e->change);
    return largest(e->change, e->size);
}

/* Moves the guess along `change`, by as large a share as leaves a smaller change, and returns that one's size. If no
 * share does, it leaves the guess as it was and returns `size`. */
static real improve_guess(equation *e, real size, int halvings)
{
    memcpy(e->old_u, e->u, e->size * sizeof(real));
    memcpy(e->old_change, e->change, e->size * sizeof(real));
    real share = 1;
    for (int attempt = 0; attempt <= halvings; attempt++, share /= 2) {
        for (size_t i = 0; i < e->size; i++)
            e->u[i] = e->old_u[i] + share * e->old_change[i];
        evaluate_guess(e);
        const real next = find_change(e);
        if (next < size)
            return next;
    }
    memcpy(e->u, e->old_u, e->size * sizeof(real));
    evaluate_guess(e);
    return find_change(e);
}

/* The size of change that rounding alone may cause. The position's rounding counts as far as the force passes it on. */
static real round_off(const equation *e)
{
    const real through_position = LIBM(fmin)(e->stiffness, 1) * largest(e->p, e->size) / e->reach;
    return NOISE_ULPS * REAL_EPSILON * (largest(e->u, e->size) + largest(e->b, e->size) + through_position);
}

static void apply_change(const equation *e)
{
    for (size_t i = 0; i < e->size; i++)
        e->u[i] += e->change[i];
}

/* Steps that must shrink the change get caught in a dip of the residual, as at the jump of a relaxation oscillator.
 * Whole steps leap out of it, and may find the root beyond. */
static bool solve_by_whole_steps(equation *e)
{
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        evaluate_guess(e);
        if (!factor_jacobian(e))
            return false;
        const real size = find_change(e);
        const bool solved = size <= round_off(e) && isfinite(size);
        apply_change(e);
        if (solved)
            return true;
    }
    return false;
}

/* Leaves the solution in `u`. The Jacobian is kept for as long as it serves. */
static bool solve(equation *e)
{
    evaluate_guess(e);
    if (!factor_jacobian(e))
        return false;
    real size = find_change(e);
    bool fresh = true;

    for (int iteration = 0; iteration < MAX_ITERATIONS && isfinite(size); iteration++) {
        if (size <= 2 * REAL_EPSILON * (largest(e->u, e->size) + e->start_speed)) {
            apply_change(e);
            return true;
        }
        const bool near_round_off = size <= round_off(e);
        const real next = improve_guess(e, size, fresh && !near_round_off ? MAX_HALVINGS : 0);
        if (fresh && near_round_off && next > size - size / 4)
            return true;
        if (fresh && next >= size)
            break;

        fresh = next > size / 64;
        if (fresh && !factor_jacobian(e))
            return false;
        size = fresh ? find_change(e) : next;
    }
    /* Near rest at the origin, a force such as 1 - exp(x) is the rounding of terms that the state says nothing about.
     * Taking them to be of order 1 also lets a state decay through the subnormal numbers. */
    return size <= NOISE_ULPS * REAL_EPSILON || solve_by_whole_steps(e);
}
