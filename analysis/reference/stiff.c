#include "analysis/reference/stiff.h"

#include <float.h>

#include <gsl/gsl_errno.h>

/* GSL is given the change since the step's start, in units of `scale`, and the time since then. The change has less
 * round-off than the state. And bsimp refuses a step that changes a variable by hundreds of times its value, which
 * any step does to one that has decayed to nothing, but it takes a zero to have the size 1. The scale is
 * a power of two, so large that no change comes near it. */
struct stiff_stepper {
    const gsl_system *system;
    gsl_odeiv2_step *stepper;
    size_t size;
    double t, h, length, scale; /* `length` is the state's */
    const double *start;
    double *change, *error, *point;
    double *samples; /* four slopes */
};

stiff_stepper *sb_stiff_stepper_create(const gsl_system *system)
{
    const size_t size = system->positions + system->velocities;
    stiff_stepper *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (stiff_stepper){.system = system, .size = size, .change = calloc(7 * size, sizeof(double))};
    self->stepper = self->change ? gsl_odeiv2_step_alloc(gsl_odeiv2_step_bsimp, size) : NULL;
    if (!self->stepper) {
        sb_stiff_stepper_destroy(self);
        return NULL;
    }
    self->error = self->change + size;
    self->point = self->error + size;
    self->samples = self->point + size;
    return self;
}

void sb_stiff_stepper_destroy(stiff_stepper *self)
{
    if (!self)
        return;
    if (self->stepper)
        gsl_odeiv2_step_free(self->stepper);
    free(self->change);
    free(self);
}

static int scaled_slopes(double elapsed, const double change[], double slope[], void *stepper)
{
    const stiff_stepper *self = stepper;
    for (size_t i = 0; i < self->size; i++)
        self->point[i] = self->start[i] + self->scale * change[i];
    sb_gsl_system_slopes(self->system, self->t + elapsed, self->point, slope);
    for (size_t i = 0; i < self->size; i++)
        slope[i] /= self->scale;
    return GSL_SUCCESS;
}

/* The slopes' derivatives by `*argument`, which is `*t` or a part of `point`, from central differences over two widths
 * and Richardson's rule. Across a jump the two disagree, and the derivative is given as 0. A huge one would hold the
 * variable still, with no sign of that in the error's estimate, whereas a missing one only shortens the steps. */
static void differentiate(const stiff_stepper *self, const double *t, double *argument, double size, double *result,
                          size_t stride)
{
    static const double OFFSETS[] = {1, -1, 2, -2};
    const double at = *argument;
    const double width = ldexp(1, ilogb(size) - 12);
    const size_t n = self->size;
    for (size_t k = 0; k < 4; k++) {
        *argument = at + OFFSETS[k] * width;
        sb_gsl_system_slopes(self->system, *t, self->point, self->samples + k * n);
    }
    *argument = at;
    for (size_t i = 0; i < n; i++) {
        const double near = (self->samples[i] - self->samples[n + i]) / (2 * width);
        const double far = (self->samples[2 * n + i] - self->samples[3 * n + i]) / (4 * width);
        result[i * stride] = fabs(near - far) < fabs(near) / 8 ? near + (near - far) / 3 : 0;
    }
}

/* A variable that is less than this share of the whole state is varied as if it were that large. */
static const double LEAST_SHARE = 1e-6;

/* By differences, because a plug-in's force has no graph. GSL asks only at the step's start. The method's order does
 * not depend on the Jacobian's accuracy, though its stability does. */
static int jacobian_at_start(double elapsed, const double change[], double *by_state, double by_time[], void *stepper)
{
    (void)elapsed;
    (void)change;
    const stiff_stepper *self = stepper;
    double t = self->t;
    memcpy(self->point, self->start, self->size * sizeof(double));
    for (size_t k = 0; k < self->size; k++)
        differentiate(self, &t, &self->point[k], fmax(fabs(self->point[k]), LEAST_SHARE * self->length), by_state + k,
                      self->size);
    differentiate(self, &t, &t, self->h, by_time, 1);
    for (size_t i = 0; i < self->size; i++)
        by_time[i] /= self->scale;
    return GSL_SUCCESS;
}

static void apply(stiff_stepper *self, double t, double h, double *state)
{
    const double length = distance_over(self->size, state, NULL);
    self->start = state;
    self->t = t;
    self->h = h;
    self->length = isnormal(length) ? length : 1;
    self->scale = ldexp(1, ilogb(fmax(self->length, 1)) + 40);
    memset(self->change, 0, self->size * sizeof(double));

    /* By default GSL aborts on a singular matrix. Here that spoils the step, which is then rejected. */
    const gsl_odeiv2_system equations = {scaled_slopes, jacobian_at_start, self->size, self};
    gsl_error_handler_t *handler = gsl_set_error_handler_off();
    const int status = gsl_odeiv2_step_apply(self->stepper, 0, h, self->change, self->error, NULL, NULL, &equations);
    gsl_set_error_handler(handler);
    for (size_t i = 0; i < self->size; i++)
        state[i] += status == GSL_SUCCESS && isfinite(self->error[i]) ? self->scale * self->change[i] : (double)NAN;
}

/* A step that is far longer than the fastest mode's lifetime leaves an error in that mode, which shrinks slowly with h,
 * or not at all. So its last few lifetimes are a step of their own, in which that error dies away. */
static const double LIFETIMES = 12;

void sb_stiff_step(stiff_stepper *self, double t, double h, int parts, double *state)
{
    const double settling = LIFETIMES / sb_fastest_rate(self->system, t, state, self->samples);
    const double last = settling < h / 4 ? settling : 0;
    for (int i = 0; i < parts; i++)
        apply(self, t + i * ((h - last) / parts), (h - last) / parts, state);
    for (int i = parts; i > 0 && last > 0; i--)
        apply(self, t + (h - i * (last / parts)), last / parts, state);
}

/* Power iteration: a small nudge is multiplied by the Jacobian again and again, and in the end grows at that rate. */
double sb_fastest_rate(const gsl_system *system, double t, const double *state, double *scratch)
{
    enum { WARM_UP = 4, ITERATIONS = 12 };
    const size_t n = system->positions + system->velocities;
    double *slope = scratch, *nudge = scratch + n, *nudged = scratch + 2 * n;
    const double size = distance_over(n, state, NULL);
    const double length = sqrt(DBL_EPSILON) * (size > 0 ? size : 1);
    sb_gsl_system_slopes(system, t, state, slope);
    for (size_t i = 0; i < n; i++)
        nudge[i] = sin((double)(i * i + 1));
    double log_growth = 0;
    for (int iteration = 0; iteration < WARM_UP + ITERATIONS; iteration++) {
        const double now = distance_over(n, nudge, NULL);
        if (!isnormal(now))
            return 0;
        for (size_t i = 0; i < n; i++)
            nudged[i] = state[i] + length * (nudge[i] / now);
        sb_gsl_system_slopes(system, t, nudged, nudge);
        for (size_t i = 0; i < n; i++)
            nudge[i] -= slope[i];
        log_growth += iteration < WARM_UP ? 0 : log(distance_over(n, nudge, NULL) / length);
    }
    return exp(log_growth / ITERATIONS);
}
