/* The implicit methods' steps, by Newton's method on
 *
 *     R(u) = b + alpha f(tau, p + alpha u, u) - u = 0,   -dR/du = I - alpha^2 df/dx - alpha df/dv.
 *
 * Compiled once for each precision; the build names the SYMBOL to define. */
#include "integrators/arrays.h"
#include "integrators/implicit/implicit.h"
#include "integrators/implicit/lu.h"

enum { MAX_ITERATIONS = 200, MAX_HALVINGS = 30, NOISE_ULPS = 64 };

/* The equation of one group. Vectors have `size` elements, as [axis * n + particle]. */
typedef struct equation {
    const sb_step *step;
    size_t offset, n, size;
    real alpha, tau;
    real *p, *b;
    real *u, *x, *f; /* the present guess, its position, and the force there */
    real *change;    /* Newton's correction to the guess */
    real *old_u, *old_change;
    real *nudged_f;
    real *x0, *v0; /* the state before the step */
    real *matrix;
    uint32_t *pivots;
    real stiffness; /* the largest element of alpha^2 df/dx */
} equation;

static equation lay_out(const sb_step *step, size_t n)
{
    const size_t size = 3 * n;
    equation e = {.step = step, .n = n, .size = size};
    real **const vectors[NEWTON_VECTORS] = {&e.p,     &e.b,          &e.u,        &e.x,  &e.f, &e.change,
                                            &e.old_u, &e.old_change, &e.nudged_f, &e.x0, &e.v0};
    for (size_t i = 0; i < NEWTON_VECTORS; i++)
        *vectors[i] = (real *)step->workspace + i * size;
    e.matrix = (real *)step->workspace + NEWTON_VECTORS * size;
    e.pivots = (uint32_t *)(e.matrix + size * size);
    return e;
}

/* NaN if any element is. */
static real largest(const real *vector, size_t size)
{
    real result = 0;
    for (size_t i = 0; i < size; i++)
        if (LIBM(fabs)(vector[i]) > result || isnan(vector[i]))
            result = LIBM(fabs)(vector[i]);
    return result;
}

static void force(const equation *e, real t, real *x, real *v, real *a)
{
    const size_t n = e->n;
    const sb_particles at = {n, PRECISION, {x, x + n, x + 2 * n}, {v, v + n, v + 2 * n}};
    e->step->accelerate(e->step, (double)t, e->offset, &at, (void *[]){a, a + n, a + 2 * n});
}

static void evaluate_guess(const equation *e)
{
    for (size_t i = 0; i < e->size; i++)
        e->x[i] = e->p[i] + e->alpha * e->u[i];
    force(e, e->tau, e->x, e->u, e->f);
}

/* Subtracts weight * df/d(variable) from the matrix, by forward differences over a share of `scale`. */
static void subtract_derivative(const equation *e, real *variable, real scale, real weight)
{
    const real nudge = LIBM(sqrt)(REAL_EPSILON) * scale;
    for (size_t column = 0; column < e->size; column++) {
        const real value = variable[column];
        variable[column] = value + nudge;
        const real moved = variable[column] - value;
        force(e, e->tau, e->x, e->u, e->nudged_f);
        variable[column] = value;
        for (size_t row = 0; moved != 0 && row < e->size; row++)
            e->matrix[row * e->size + column] -= weight * ((e->nudged_f[row] - e->f[row]) / moved);
    }
}

static bool factor_jacobian(equation *e)
{
    const real speed = largest(e->u, e->size);
    const real distance = largest(e->x, e->size);
    const real kick = e->alpha * largest(e->f, e->size) + largest(e->b, e->size); /* a scale for a state at zero */
    memset(e->matrix, 0, e->size * e->size * sizeof(real));
    subtract_derivative(e, e->x, distance > 0 ? distance + e->alpha * speed : e->alpha * kick, e->alpha * e->alpha);
    e->stiffness = largest(e->matrix, e->size * e->size);
    for (size_t i = 0; i < e->size; i++)
        e->matrix[i * e->size + i] += 1;
    if (!e->step->ignores_velocity)
        subtract_derivative(e, e->u, speed > 0 ? speed + largest(e->b, e->size) : kick, e->alpha);
    return lu_factor(e->matrix, e->pivots, e->size);
}

/* Fills `change` for the present guess, and returns its size. */
static real find_change(const equation *e)
{
    for (size_t i = 0; i < e->size; i++)
        e->change[i] = (e->b[i] - e->u[i]) + e->alpha * e->f[i];
    lu_solve(e->matrix, e->pivots, e->size, e->change);
    return largest(e->change, e->size);
}

/* Moves the guess along `change`, by as large a share as leaves a smaller change, and returns that one's size. If no
 * share does, it leaves the guess as it was and returns `size`. */
static real improve_guess(const equation *e, real size, int halvings)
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
    const real through_position = LIBM(fmin)(e->stiffness, 1) * largest(e->p, e->size) / e->alpha;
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
        if (size <= 2 * REAL_EPSILON * (largest(e->u, e->size) + largest(e->v0, e->size))) {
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

static void pose(equation *e, implicit_rule rule, real t, real h)
{
    e->alpha = rule == BACKWARD_EULER ? h : h / 2;
    e->tau = rule == IMPLICIT_MIDPOINT ? t + h / 2 : t + h;
    if (rule == IMPLICIT_TRAPEZOID)
        force(e, t, e->x0, e->v0, e->f);
    for (size_t i = 0; i < e->size; i++) {
        e->p[i] = rule == IMPLICIT_TRAPEZOID ? e->x0[i] + e->alpha * e->v0[i] : e->x0[i];
        e->b[i] = rule == IMPLICIT_TRAPEZOID ? e->v0[i] + e->alpha * e->f[i] : e->v0[i];
        e->u[i] = e->v0[i];
    }
}

/* u is the new velocity, except in the midpoint rule, where it is the mean velocity. */
static void finish(const equation *e, implicit_rule rule, real h)
{
    for (size_t i = 0; i < e->size; i++) {
        e->x0[i] += h * (rule == IMPLICIT_TRAPEZOID ? (e->v0[i] + e->u[i]) / 2 : e->u[i]);
        e->v0[i] = rule == IMPLICIT_MIDPOINT ? e->u[i] + (e->u[i] - e->v0[i]) : e->u[i];
    }
}

/* A state whose squares overflow has blown up, and that is a result rather than a failure of the solve. */
static bool has_blown_up(const equation *e)
{
    return !(largest(e->x0, e->size) + largest(e->v0, e->size) < LIBM(sqrt)(REAL_MAX));
}

sb_status SYMBOL(const sb_step *step, implicit_rule rule)
{
    const sb_particles *particles = &step->particles;
    const size_t n = step->coupled ? particles->count : 1;
    equation e = lay_out(step, n);

    for (; e.offset < particles->count; e.offset += n) {
        for (size_t i = 0; i < e.size; i++) {
            e.x0[i] = ((const real *)particles->x[i / n])[e.offset + i % n];
            e.v0[i] = ((const real *)particles->v[i / n])[e.offset + i % n];
        }
        pose(&e, rule, (real)step->t, (real)step->h);
        if (!solve(&e)) {
            if (!has_blown_up(&e))
                return SB_SOLVE_FAILED;
            for (size_t i = 0; i < e.size; i++)
                e.u[i] = (real)NAN;
        }
        finish(&e, rule, (real)step->h);
        for (size_t i = 0; i < e.size; i++) {
            ((real *)particles->x[i / n])[e.offset + i % n] = e.x0[i];
            ((real *)particles->v[i / n])[e.offset + i % n] = e.v0[i];
        }
    }
    return SB_OK;
}
