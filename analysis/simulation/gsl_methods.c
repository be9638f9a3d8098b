#include "analysis/internal/simulation.h"

#include "analysis/simulation/gsl_estimator.h"
#include "analysis/simulation/gsl_system.h"
#include "integrators/internal/arrays.h"

/* GSL fixes a system's size when it allocates. Independent particles go in batches, which spreads its overhead and lets
 * the force use SIMD, and the few that are left over go one by one. */
enum { BATCH = 32 };

typedef struct gsl_scheme {
    sb_scheme scheme;
    const gsl_odeiv2_step_type *const *type;
} gsl_scheme;

typedef struct gsl_integrator {
    integrator base;
    evaluator *force;
    gsl_system group, batch;
} gsl_integrator;

static void destroy(integrator *base)
{
    gsl_integrator *self = (gsl_integrator *)base;
    sb_gsl_system_free(&self->group);
    sb_gsl_system_free(&self->batch);
    free(self);
}

static sb_status step(integrator *base, const sb_job *job)
{
    gsl_integrator *self = (gsl_integrator *)base;
    for (size_t done = 0; done < job->count;) {
        gsl_system *system = self->force->coupled || job->count - done < BATCH ? &self->group : &self->batch;
        sb_gsl_system_load(system, self->force, job, done);
        sb_gsl_system_step(system, job->t, job->h);
        sb_gsl_system_store(system);
        done += system->count;
    }
    return SB_OK;
}

static sb_status create(const integrator_setup *given, integrator **made)
{
    const gsl_odeiv2_step_type *type = *((const gsl_scheme *)given->method->user)->type;
    const state_shape shape = given->force->shape;
    gsl_integrator *self = alloc_lines(sizeof *self);
    if (!self)
        return SB_NO_MEMORY;
    self->base = (integrator){.step = step, .destroy = destroy, .tile = WALL_TILE};
    self->force = given->force;
    if (!sb_gsl_system_alloc(&self->group, type, shape, group_of(given->force, given->capacity)) ||
        (given->capacity >= BATCH && !sb_gsl_system_alloc(&self->batch, type, shape, BATCH))) {
        destroy(&self->base);
        return SB_NO_MEMORY;
    }
    *made = &self->base;
    return SB_OK;
}

static sb_status create_estimator(const integrator_setup *given, const sb_tolerance *tolerance, error_estimator **made)
{
    return sb_create_gsl_estimator(*((const gsl_scheme *)given->method->user)->type, given, tolerance, made);
}

#define GSL_STEPPER(type)                                                                          \
    .name = "gsl-" #type, .update = "one gsl_odeiv2_step_apply of h, with gsl_odeiv2_step_" #type, \
    .step = sb_has_scheme, .user = &(const gsl_scheme)                                             \
    {                                                                                              \
        {create, NULL, create_estimator}, &gsl_odeiv2_step_##type                                  \
    }

static const sb_method gsl_methods[] = {
    {
        GSL_STEPPER(rk2),
        .summary = "GSL's embedded (2, 3) pair, which advances at third order",
        .source = "GNU Scientific Library, ode-initval2/rk2.c",
        .advice = "To predict a program that uses it. Despite its name it is the same formula as rk3.",
        .order = 3,
        .evaluations = 3,
    },
    {
        GSL_STEPPER(rk4),
        .summary = "GSL's RK4: two half steps, and a whole one for its error estimate",
        .source = "GNU Scientific Library, ode-initval2/rk4.c",
        .advice = "To predict a program that uses it. It gives what rk4 gives at half the dt, for 11 evaluations "
                  "instead of 8.",
        .order = 4,
        .evaluations = 11,
    },
    {
        GSL_STEPPER(rkf45),
        .summary = "GSL's Runge-Kutta-Fehlberg (4, 5) pair",
        .source = "GNU Scientific Library, ode-initval2/rkf45.c",
        .advice = "To predict a program that uses it at a fixed step.",
        .order = 5,
        .evaluations = 6,
    },
    {
        GSL_STEPPER(rkck),
        .summary = "GSL's Cash-Karp (4, 5) pair",
        .source = "GNU Scientific Library, ode-initval2/rkck.c",
        .advice = "To predict a program that uses it at a fixed step. Its error is often below gsl-rkf45's.",
        .order = 5,
        .evaluations = 6,
    },
    {
        GSL_STEPPER(rk8pd),
        .summary = "GSL's Prince-Dormand pair of eighth order",
        .source = "GNU Scientific Library, ode-initval2/rk8pd.c",
        .advice = "For errors near round-off on smooth forces, where its long steps repay its 13 evaluations.",
        .order = 8,
        .evaluations = 13,
    },
};

const sb_method *sb_catalogue_method_at(size_t index)
{
    size_t built_in = 0;
    while (sb_method_at(built_in))
        built_in++;
    if (index < built_in)
        return sb_method_at(index);
    return index - built_in < COUNT_OF(gsl_methods) ? &gsl_methods[index - built_in] : NULL;
}
