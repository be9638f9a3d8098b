#include "analysis/simulation/gsl_estimator.h"

#include "analysis/simulation/gsl_system.h"

typedef struct gsl_estimator {
    error_estimator base;
    evaluator *force;
    gsl_system system;
    gsl_odeiv2_control *control;
    double *slope; /* at the start of the step */
} gsl_estimator;

static void destroy(error_estimator *base)
{
    gsl_estimator *self = (gsl_estimator *)base;
    sb_gsl_system_free(&self->system);
    if (self->control)
        gsl_odeiv2_control_free(self->control);
    free(self->slope);
    free(self);
}

/* GSL gives a verdict and no error, so any mean square on the right side of 1 will do. */
static const double ACCEPTED = 0.5, REJECTED = 2;

static double attempt(error_estimator *base, const sb_job *job, void *const *result, bool is_new, double *next_h)
{
    (void)is_new;
    gsl_estimator *self = (gsl_estimator *)base;
    gsl_system *system = &self->system;
    const size_t places = state_size(system->shape);
    const size_t positions = position_count(system->shape);
    const size_t bytes = system->count * sizeof(double);
    sb_gsl_system_load(system, self->force, job, 0);
    for (size_t k = 0; k < places; k++)
        memcpy(self->slope + k * system->count,
               job->arrays[k + (k < positions ? positions : variable_count(system->shape))], bytes);
    sb_gsl_system_step_from(system, job->t, job->h, self->slope);
    for (size_t k = 0; k < places; k++)
        memcpy(result[k], system->state + k * system->count, bytes);

    /* GSL's control would accept a step that is not a number. */
    double sum = 0;
    for (size_t k = 0; k < places * system->count; k++)
        sum += system->state[k] + system->error[k];
    if (!isfinite(sum))
        return HUGE_VAL;
    *next_h = job->h;
    const int change =
        gsl_odeiv2_control_hadjust(self->control, system->stepper, system->state, system->error, self->slope, next_h);
    return change == GSL_ODEIV_HADJ_DEC ? REJECTED : ACCEPTED;
}

sb_status sb_create_gsl_estimator(const gsl_odeiv2_step_type *type, const integrator_setup *given,
                                  const sb_tolerance *tolerance, error_estimator **made)
{
    const size_t count = group_of(given->force, given->capacity);
    gsl_estimator *self = alloc_lines(sizeof *self);
    if (!self)
        return SB_NO_MEMORY;
    self->force = given->force;
    self->control = gsl_odeiv2_control_y_new(tolerance->atol, tolerance->rtol);
    self->slope = calloc(state_size(given->force->shape) * count, sizeof(double));
    if (!self->control || !self->slope || !sb_gsl_system_alloc(&self->system, type, given->force->shape, count)) {
        destroy(&self->base);
        return SB_NO_MEMORY;
    }
    self->base = (error_estimator){attempt, destroy, (int)gsl_odeiv2_step_order(self->system.stepper)};
    *made = &self->base;
    return SB_OK;
}
