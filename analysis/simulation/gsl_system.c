#include "analysis/simulation/gsl_system.h"

#include <math.h>

#include <gsl/gsl_errno.h>

#include "integrators/internal/arrays.h"

bool sb_gsl_system_alloc(gsl_system *system, const gsl_odeiv2_step_type *type, state_shape shape, size_t count)
{
    const size_t size = state_size(shape) * count;
    *system = (gsl_system){.count = count,
                           .positions = position_count(shape) * count,
                           .velocities = variable_count(shape) * count,
                           .shape = shape,
                           .arrays = calloc(2 * state_size(shape), sizeof(void *)),
                           .state = calloc(2 * size, sizeof(double)),
                           .latest_t = HUGE_VAL};
    if (!system->state || !system->arrays)
        return false;
    system->error = system->state + size;
    system->stepper = gsl_odeiv2_step_alloc(type, size);
    return system->stepper != NULL;
}

void sb_gsl_system_free(gsl_system *system)
{
    if (system->stepper)
        gsl_odeiv2_step_free(system->stepper);
    free(system->state);
    free(system->arrays);
    *system = (gsl_system){0};
}

static double *particles_array(const gsl_system *system, size_t k)
{
    return (double *)system->job->arrays[k] + system->job->offset + system->offset;
}

void sb_gsl_system_load(gsl_system *system, evaluator *force, const sb_job *job, size_t offset)
{
    system->force = force;
    system->job = job;
    system->offset = offset;
    for (size_t k = 0; k < state_size(system->shape); k++)
        memcpy(system->state + k * system->count, particles_array(system, k), system->count * sizeof(double));
}

void sb_gsl_system_store(const gsl_system *system)
{
    for (size_t k = 0; k < state_size(system->shape); k++)
        memcpy(particles_array(system, k), system->state + k * system->count, system->count * sizeof(double));
}

void sb_gsl_system_force(const gsl_system *system, double t, const double *state, double *a)
{
    const size_t n = system->count;
    const size_t width = state_size(system->shape);
    for (size_t k = 0; k < width + variable_count(system->shape); k++)
        system->arrays[k] = k < width ? (double *)state + k * n : a + (k - width) * n;
    const sb_job *whole = system->job;
    sb_job job = force_job(system->force, system->arrays, whole->first + system->offset, n,
                           t < system->latest_t ? t : system->latest_t);
    job.held = whole->held ? whole->held + system->offset : NULL;
    job.held_stride = whole->held_stride;
    sb_evaluate(system->force, TERM_ACCELERATION, &job);
}

void sb_gsl_system_slopes(const gsl_system *system, double t, const double *state, double *slope)
{
    const size_t n = system->positions;
    memcpy(slope, state + n, n * sizeof(double));
    sb_gsl_system_force(system, t, state, slope + n);
    if (system->amend)
        system->amend(system->amender, t, state, slope + n);
}

static int slopes(double t, const double state[], double slope[], void *self)
{
    sb_gsl_system_slopes(self, t, state, slope);
    return GSL_SUCCESS;
}

void sb_gsl_system_step(gsl_system *system, double t, double h)
{
    sb_gsl_system_step_from(system, t, h, NULL);
}

void sb_gsl_system_step_from(gsl_system *system, double t, double h, const double *slope)
{
    const gsl_odeiv2_system equations = {slopes, NULL, system->positions + system->velocities, system};
    /* Its only failures are those of `slopes`, which has none. */
    (void)gsl_odeiv2_step_apply(system->stepper, t, h, system->state, system->error, slope, NULL, &equations);
}
