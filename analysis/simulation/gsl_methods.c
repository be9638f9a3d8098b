#include "analysis/internal/simulation.h"

#include "analysis/simulation/gsl_system.h"
#include "integrators/internal/arrays.h"

/* GSL fixes a system's size when it allocates. Independent particles go in batches, which spreads its overhead and lets
 * the force use SIMD, and the few that are left over go one by one. */
enum { BATCH = 32 };

typedef struct gsl_workspace {
    gsl_system group, batch;
} gsl_workspace;

static void destroy(void *workspace)
{
    gsl_workspace *systems = workspace;
    sb_gsl_system_free(&systems->group);
    sb_gsl_system_free(&systems->batch);
    free(systems);
}

static void *create(const sb_method *method, size_t coupled_count)
{
    const gsl_odeiv2_step_type *type = *(const gsl_odeiv2_step_type *const *)method->user;
    gsl_workspace *systems = calloc(1, sizeof *systems);
    if (systems && !(sb_gsl_system_alloc(&systems->group, type, coupled_count) &&
                     sb_gsl_system_alloc(&systems->batch, type, BATCH))) {
        destroy(systems);
        return NULL;
    }
    return systems;
}

static sb_status step(const sb_step *step)
{
    gsl_workspace *systems = step->workspace;
    for (size_t done = 0; done < step->particles.count;) {
        gsl_system *system = step->coupled || step->particles.count - done < BATCH ? &systems->group : &systems->batch;
        sb_gsl_system_load(system, step, done);
        sb_gsl_system_step(system, step->t, step->h);
        sb_gsl_system_store(system);
        done += system->count;
    }
    return SB_OK;
}

#define GSL_STEPPER(type)                                                                                        \
    .name = "gsl-" #type, .update = "one gsl_odeiv2_step_apply of h, with gsl_odeiv2_step_" #type, .step = step, \
    .create = create, .destroy = destroy, .user = (const void *)&gsl_odeiv2_step_##type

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
