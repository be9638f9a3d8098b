#include "analysis/simulation/gsl_system.h"

#include <math.h>

#include <gsl/gsl_errno.h>

#include "integrators/internal/arrays.h"

bool sb_gsl_system_alloc(gsl_system *system, const gsl_odeiv2_step_type *type, size_t count)
{
    const size_t size = STATE_ARRAYS * count;
    *system = (gsl_system){.count = count, .state = calloc(2 * size, sizeof(double)), .latest_t = HUGE_VAL};
    if (!system->state)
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
    *system = (gsl_system){0};
}

static double *particles_array(const gsl_system *system, size_t k)
{
    const sb_particles *particles = &system->step->particles;
    return (double *)(k < 3 ? particles->x[k] : particles->v[k - 3]) + system->offset;
}

void sb_gsl_system_load(gsl_system *system, const sb_step *step, size_t offset)
{
    system->step = step;
    system->offset = offset;
    for (size_t k = 0; k < STATE_ARRAYS; k++)
        memcpy(system->state + k * system->count, particles_array(system, k), system->count * sizeof(double));
}

void sb_gsl_system_store(const gsl_system *system)
{
    for (size_t k = 0; k < STATE_ARRAYS; k++)
        memcpy(particles_array(system, k), system->state + k * system->count, system->count * sizeof(double));
}

void sb_gsl_system_force(const gsl_system *system, double t, const double *state, double *a)
{
    const size_t n = system->count;
    const sb_particles at = particles_in_block((double *)state, n, n, SB_F64);
    void *const axes[] = {a, a + n, a + 2 * n};
    system->step->accelerate(system->step, t < system->latest_t ? t : system->latest_t, system->offset, &at, axes);
}

static int slopes(double t, const double state[], double slope[], void *self)
{
    const gsl_system *system = self;
    const size_t n = 3 * system->count;
    memcpy(slope, state + n, n * sizeof(double));
    sb_gsl_system_force(system, t, state, slope + n);
    if (system->amend)
        system->amend(system->amender, t, state, slope + n);
    return GSL_SUCCESS;
}

void sb_gsl_system_step(gsl_system *system, double t, double h)
{
    const gsl_odeiv2_system equations = {slopes, NULL, STATE_ARRAYS * system->count, system};
    /* Its only failures are those of `slopes`, which has none. */
    (void)gsl_odeiv2_step_apply(system->stepper, t, h, system->state, system->error, NULL, NULL, &equations);
}
