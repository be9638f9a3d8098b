/* By differences, because a plug-in's force has no graph. */
#include "analysis/stability/linearise.h"

#include "analysis/internal/simulation.h"
#include "analysis/simulation/gsl_system.h"

/* The offsets shrink by 4 each time, from 1/64 of the variable's size to a billionth of it. */
enum { LEVELS = 13 };

typedef struct differencer {
    gsl_system system;
    double *ahead, *behind, *centre; /* the force */
    double *slopes;                  /* for each level */
} differencer;

/* Returns how far the slopes to the two sides differ, which at a corner does not shrink with the offset. */
static double central_difference(const differencer *d, size_t column, double offset, double *slope)
{
    double *state = d->system.state;
    const double at = state[column], above = at + offset, below = at - offset;
    state[column] = above;
    sb_gsl_system_force(&d->system, 0, state, d->ahead);
    state[column] = below;
    sb_gsl_system_force(&d->system, 0, state, d->behind);
    state[column] = at;
    for (size_t i = 0; i < d->system.velocities; i++) {
        slope[i] = (d->ahead[i] - d->behind[i]) / (above - below);
        d->ahead[i] += d->behind[i] - 2 * d->centre[i];
    }
    return distance_over(d->system.velocities, d->ahead, NULL) / offset;
}

/* Long offsets err by curvature, and short ones by round-off. Richardson's rule removes the leading curvature, and the
 * level that best agrees with the next is taken. A slope within that disagreement of zero is zero. */
static bool differentiate(const differencer *d, size_t column, double size, gsl_matrix *jacobian)
{
    const size_t n = d->system.velocities;
    const double force = distance_over(n, d->centre, NULL);
    double corners[LEVELS];
    for (size_t level = 0; level < LEVELS; level++)
        corners[level] =
            central_difference(d, column, ldexp(1, ilogb(size) - 6 - 2 * (int)level), d->slopes + level * n);
    for (size_t i = 0; i < (LEVELS - 1) * n; i++)
        d->slopes[i] = d->slopes[i + n] + (d->slopes[i + n] - d->slopes[i]) / 15;
    size_t best = 0;
    double least = HUGE_VAL;
    for (size_t level = 0; level + 2 < LEVELS; level++) {
        const double round_off = DBL_EPSILON * force / ldexp(size, -8 - 2 * (int)level);
        const double error = distance_over(n, d->slopes + level * n, d->slopes + (level + 1) * n) + round_off;
        best = error < least ? level : best;
        least = fmin(least, error);
    }
    const double *slope = d->slopes + best * n;
    for (size_t i = 0; i < n; i++)
        gsl_matrix_set(jacobian, i, column, fabs(slope[i]) <= 2 * least ? 0 : slope[i]);
    const bool has_corner = corners[7] > corners[6] / 2 && corners[7] < 2 * corners[6] && corners[6] > corners[5] / 2 &&
                            corners[7] > 1e-4 * (force / size + distance_over(n, slope, NULL));
    const bool is_steep =
        best == 0 && least > 1e-3 * distance_over(n, slope, NULL) &&
        distance_over(n, slope + 8 * n, NULL) > 10 * distance_over(n, slope, NULL) + 1e-3 * force / size;
    return isfinite(least) && !has_corner && !is_steep;
}

static bool fill(const scene *world, differencer *d, gsl_matrix *jacobian, double *stated_c)
{
    const size_t count = d->system.count, width = state_size(world->shape);
    double *state = d->system.state;
    for (size_t k = 0; k < width * count; k++)
        state[k] = start_state(world, k % count)[k / count];
    sb_gsl_system_force(&d->system, 0, state, d->centre);
    const double whole = distance_over(width * count, state, NULL);
    bool is_smooth = true;
    for (size_t k = 0; k < width * count && is_smooth; k++)
        is_smooth = differentiate(d, k,
                                  fabs(state[k]) > 1e-6 * whole ? fabs(state[k])
                                  : whole > 0                   ? whole
                                                                : 1,
                                  jacobian);

    const sb_job job = force_job(d->system.force, d->system.arrays, 0, count, 0);
    sb_evaluate(d->system.force, TERM_DAMPING, &job); /* into the first result of the last evaluation */
    *stated_c = d->behind[0];
    return is_smooth;
}

sb_status sb_linearise(const scene *world, gsl_matrix *jacobian, double *stated_c)
{
    const size_t count = group_size(world), n = jacobian->size1;
    sb_force force = sb_scene_force(world, 0);
    void *parameters = sb_vary_force(world, SB_F64, &force);
    double *memory = calloc((3 + LEVELS) * n, sizeof(double));
    differencer d = {0};
    const sb_job no_walls = {0};
    sb_status status = SB_NO_MEMORY;
    if (parameters && memory && sb_gsl_system_alloc(&d.system, gsl_odeiv2_step_rk2, world->shape, count) &&
        (d.system.force = sb_evaluator_create(&force, SB_F64, count))) {
        d = (differencer){d.system, memory, memory + n, memory + 2 * n, memory + 3 * n};
        d.system.job = &no_walls;
        status = fill(world, &d, jacobian, stated_c) ? SB_OK : SB_UNSUPPORTED;
    }
    sb_evaluator_destroy(d.system.force);
    sb_gsl_system_free(&d.system);
    free(memory);
    free(parameters);
    return status;
}
