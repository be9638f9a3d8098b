#include "analysis/reference/adaptive.h"

#include <math.h>

#include "integrators/arrays.h"

/* A step taken against its error estimate costs this much of the budget: a few are jumps, many a singularity. */
enum { FORCED_STEP_COST = 200 };

bool sb_adaptive_alloc(adaptive_control *control, size_t group)
{
    *control = (adaptive_control){.before = calloc(STATE_ARRAYS * group, sizeof(double))};
    return control->before && sb_gsl_system_alloc(&control->system, gsl_odeiv2_step_rk8pd, group);
}

void sb_adaptive_free(adaptive_control *control)
{
    sb_gsl_system_free(&control->system);
    free(control->before);
    control->before = NULL;
}

/* Infinite if any value is not finite. */
static double largest(const double *values, size_t count)
{
    double result = 0;
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= result))
            result = isnan(values[i]) ? HUGE_VAL : fabs(values[i]);
    return result;
}

/* The last step's estimated error over what is allowed. */
static double excess(const adaptive_control *control, double h)
{
    const size_t half = 3 * control->system.count;
    const double *after = control->system.state;
    const double speed = fmax(largest(control->before + half, half), largest(after + half, half));
    const double reach = fmax(largest(control->before, half), largest(after, half)) + h * speed;
    const double x_error = largest(control->system.error, half);
    const double v_error = largest(control->system.error + half, half);
    if (!isfinite(reach + x_error + v_error))
        return HUGE_VAL;
    /* Where a body comes to rest away from the origin, the force is round-off, and so is all of its velocity. */
    const double speed_scale = speed + 1e-3 * reach * DBL_EPSILON / fmax(control->shortest, DBL_MIN);
    return fmax(x_error > 0 ? x_error / reach : 0, v_error > 0 ? v_error / speed_scale : 0) / control->tolerance;
}

static sb_status step(const sb_step *step)
{
    adaptive_control *control = (adaptive_control *)step->method->user;
    gsl_system *system = &control->system;
    const size_t bytes = STATE_ARRAYS * system->count * sizeof(double);
    sb_gsl_system_load(system, step, 0);

    for (double done = 0; done < step->h;) {
        if (++control->steps > control->budget)
            return SB_NO_REFERENCE;
        const double planned = fmax(control->next_h, control->shortest);
        const bool last = planned >= step->h - done;
        const double h = last ? step->h - done : planned;
        memcpy(control->before, system->state, bytes);
        sb_gsl_system_step(system, step->t + done, h);

        const double ratio = excess(control, h);
        const bool forced = ratio > 1 && h <= control->shortest;
        const double ideal = h * fmin(4, fmax(0.2, 0.85 * pow(ratio, -1.0 / 8)));
        control->next_h = last && ratio <= 1 ? fmax(ideal, planned) : ideal;
        if (forced && !isfinite(ratio))
            return SB_NO_REFERENCE;
        control->steps += forced ? FORCED_STEP_COST : 0;
        if (ratio <= 1 || forced)
            done = last ? step->h : done + h;
        else
            memcpy(system->state, control->before, bytes);
    }
    sb_gsl_system_store(system);
    return SB_OK;
}

sb_method sb_adaptive_method(adaptive_control *control)
{
    return (sb_method){.name = "reference", .step = step, .user = control};
}
