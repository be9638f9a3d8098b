/* GSL's rk4 over one array of all particles. A call returns two half steps, and is credited with both. */
#include <stdlib.h>

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "bench/peers/plain_forces.h"

typedef struct gsl_system {
    sb_force force;
    size_t count;
    double *state; /* x, y, z, vx, vy, vz: an array of each */
    double *error;
    gsl_odeiv2_step *stepper;
} gsl_system;

INLINE void fill_slopes(const gsl_system *system, sb_force_kind kind, const double *restrict y, double *restrict slope)
{
    const size_t n = system->count;
    const plain_force force = plain_force_of(&system->force, kind);
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        const vec3 v = {y[3 * n + i], y[4 * n + i], y[5 * n + i]};
        const vec3 a = plain_acceleration(&force, (vec3){y[i], y[n + i], y[2 * n + i]}, v);
        slope[i] = v.x;
        slope[n + i] = v.y;
        slope[2 * n + i] = v.z;
        slope[3 * n + i] = a.x;
        slope[4 * n + i] = a.y;
        slope[5 * n + i] = a.z;
    }
}

static int slopes(double t, const double y[], double slope[], void *self)
{
    (void)t;
    const gsl_system *system = self;
    if (system->force.kind == SB_FORCE_LINEAR_DRAG)
        fill_slopes(system, SB_FORCE_LINEAR_DRAG, y, slope);
    else if (system->force.kind == SB_FORCE_QUADRATIC_DRAG)
        fill_slopes(system, SB_FORCE_QUADRATIC_DRAG, y, slope);
    else
        fill_slopes(system, SB_FORCE_CENTRAL, y, slope);
    return GSL_SUCCESS;
}

static void destroy(void *self)
{
    gsl_system *system = self;
    if (system->stepper)
        gsl_odeiv2_step_free(system->stepper);
    free(system->state);
    free(system->error);
    free(system);
}

static void *create(const sb_force *force, size_t count)
{
    gsl_system *system = malloc(sizeof *system);
    if (!system)
        return NULL;
    *system = (gsl_system){*force, count, calloc(6 * count, sizeof(double)), calloc(6 * count, sizeof(double)),
                           gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk4, 6 * count)};
    if (system->state && system->error && system->stepper)
        return system;
    destroy(system);
    return NULL;
}

static void load(void *self, const sb_particles *from)
{
    const gsl_system *system = self;
    for (size_t k = 0; k < 6; k++)
        for (size_t i = 0; i < from->count; i++)
            system->state[k * from->count + i] = peer_array(from, k)[i];
}

static void advance(void *self, double dt, uint64_t steps)
{
    gsl_system *system = self;
    const gsl_odeiv2_system equations = {slopes, NULL, 6 * system->count, system};
    for (uint64_t i = 0; i < steps; i += 2)
        gsl_odeiv2_step_apply(system->stepper, (double)i * dt, 2 * dt, system->state, system->error, NULL, NULL,
                              &equations);
}

static void store(const void *self, const sb_particles *to)
{
    const gsl_system *system = self;
    for (size_t k = 0; k < 6; k++)
        for (size_t i = 0; i < to->count; i++)
            peer_array(to, k)[i] = system->state[k * to->count + i];
}

const peer PEER(gsl) = {"GSL rk4", PEER_GSL, create, load, advance, store, destroy};
