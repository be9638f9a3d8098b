#include "analysis/reference/adaptive.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "integrators/arrays.h"

enum {
    /* One group's run earns its steps as it goes, so that a hopeless one is refused early. */
    STEPS_AT_START = 250000,
    STEPS_EARNED = 3000000,
    /* The cost of a step taken against its error estimate: a few are jumps, many a singularity. */
    FORCED_STEP_COST = 100
};

/* Motion that has died down to this share of its top speed is followed no more closely than that. */
static const double SETTLED = 0.05;

bool sb_adaptive_alloc(adaptive_control *control, size_t group)
{
    *control = (adaptive_control){.before = calloc(STATE_ARRAYS * group, sizeof(double)),
                                  .probe = calloc(2 * STATE_ARRAYS * group, sizeof(double))};
    return control->before && control->probe && sb_gsl_system_alloc(&control->system, gsl_odeiv2_step_rk8pd, group) &&
           sb_friction_alloc(&control->friction, &control->system);
}

void sb_adaptive_free(adaptive_control *control)
{
    sb_friction_free(&control->friction);
    sb_gsl_system_free(&control->system);
    free(control->before);
    free(control->probe);
    control->before = control->probe = NULL;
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

/* How far the force differs between two times and states near `before`. A nudge is relative, and of another size for
 * each value, so that it does not cancel in a difference of two. */
static double force_change(const adaptive_control *control, const double times[2], const double nudges[2])
{
    const size_t n = 3 * control->system.count;
    double *a = control->probe + 2 * n;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < 2 * n; i++)
            control->probe[i] = control->before[i] * (1 + nudges[k] * (1 + (double)(i * 3 % 7) / 4));
        sb_gsl_system_force(&control->system, times[k] * (1 - 3 * nudges[k]), control->probe, a + k * n);
    }
    for (size_t i = 0; i < n; i++)
        a[i] -= a[n + i];
    return largest(a, n);
}

/* A force such as 1 - cos(t) starts as the round-off of terms whose size only shows later. The median passes over
 * poles. */
static double measure_swing(const adaptive_control *control)
{
    enum { SAMPLES = 7 };
    double changes[SAMPLES];
    size_t count = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        const double t = control->t_end * sqrt((i - 0.1) / SAMPLES);
        changes[count] = force_change(control, (const double[]){0, t}, (const double[]){0, 0});
        count += changes[count] > 0 && isfinite(changes[count]);
    }
    return count ? gsl_stats_median(changes, 1, count) : 0;
}

/* The force's change for a relative change in its arguments, by which their round-off reaches it. A jump can lie on
 * only one side of them. */
static double sensitivity(const adaptive_control *control, double t)
{
    const double nudge = 16 * DBL_EPSILON;
    const double times[] = {t, t};
    const double change = fmin(force_change(control, times, (const double[]){nudge, 2 * nudge}),
                               force_change(control, times, (const double[]){-nudge, -2 * nudge}));
    return isfinite(change) ? change / nudge : 0;
}

/* The speed that errors in the state are set against. */
static double speed_scale(const adaptive_control *control, const double *state)
{
    const size_t n = 3 * control->system.count;
    return fmax(largest(state + n, n), SETTLED * control->learnt.top_speed);
}

/* The last step's estimated error over what is allowed, given the size of the terms whose round-off is in the force. */
static double excess(const adaptive_control *control, double h, double force_terms)
{
    const size_t n = 3 * control->system.count;
    const double *after = control->system.state;
    double gain = 0; /* the estimate has round-off of its own, in proportion to this */
    for (size_t i = n; i < 2 * n; i++)
        gain = fmax(gain, fabs(after[i] - control->before[i]));
    const double speed =
        fmax(speed_scale(control, control->before), speed_scale(control, after)) + 2 * gain + h * force_terms / 4;
    const double reach = fmax(largest(control->before, n), largest(after, n)) + h * speed;
    const double x_error = largest(control->system.error, n);
    const double v_error = largest(control->system.error + n, n);
    if (!isfinite(reach + x_error + v_error))
        return HUGE_VAL;
    return fmax(x_error > 0 ? x_error / reach : 0, v_error > 0 ? v_error / speed : 0) / control->tolerance;
}

/* Takes a step from `before`, and returns its excess. */
static double try_step(adaptive_control *control, double t, double h)
{
    gsl_system *system = &control->system;
    system->amend = control->learnt.sticks ? sb_friction_hold : NULL;
    system->amender = &control->friction;
    sb_gsl_system_step(system, t, h);
    const double ratio = excess(control, h, control->learnt.force_swing);
    const bool holds_back = ratio > 0.1 && isfinite(ratio);
    return holds_back ? excess(control, h, control->learnt.force_swing + sensitivity(control, t)) : ratio;
}

/* After a step that failed. Steps that chatter leave a speed of some tolerances, or of some shortest steps' gain. */
static void look_for_friction(adaptive_control *control, double t, double h)
{
    const size_t n = 3 * control->system.count;
    const double allowed = control->tolerance * speed_scale(control, control->before);
    const double jump = largest(control->system.error + n, n) / h;
    const double slow = 100 * (allowed + jump * shortest_step(control));
    if (isfinite(slow))
        control->learnt.sticks |= sb_friction_catch(&control->friction, t, control->system.state, slow, allowed / h);
}

static sb_status step(const sb_step *step)
{
    adaptive_control *control = (adaptive_control *)step->method->user;
    gsl_system *system = &control->system;
    pace *learnt = &control->learnt;
    const size_t n = 3 * system->count;
    const size_t bytes = 2 * n * sizeof(double);
    const double shortest = shortest_step(control);
    const double budget = STEPS_AT_START + STEPS_EARNED * ((step->t + step->h) / control->t_end);
    sb_gsl_system_load(system, step, 0);

    for (double done = 0; done < step->h;) {
        memcpy(control->before, system->state, bytes);
        if (learnt->steps == 0)
            learnt->force_swing = measure_swing(control);
        if ((double)++learnt->steps > budget)
            return SB_NO_REFERENCE;
        learnt->top_speed = fmax(learnt->top_speed, largest(control->before + n, n));
        const double planned = fmax(learnt->next_h, shortest);
        const bool last = planned >= step->h - done;
        const double h = last ? step->h - done : planned;

        const double ratio = try_step(control, step->t + done, h);
        const bool forced = ratio > 1 && h <= shortest;
        const double ideal = h * fmin(4, fmax(0.2, 0.85 * pow(ratio, -1.0 / 8)));
        learnt->next_h = last && ratio <= 1 && h < planned ? fmax(ideal, planned) : ideal;
        if (forced && !isfinite(ratio))
            return SB_NO_REFERENCE;
        learnt->steps += forced ? FORCED_STEP_COST : 0;
        if (ratio <= 1 || forced)
            done = last ? step->h : done + h;
        else
            memcpy(system->state, control->before, bytes);
        if (ratio > 1)
            look_for_friction(control, step->t + done, h);
    }
    if (control->free_h == 0)
        control->free_h = learnt->next_h;
    sb_gsl_system_store(system);
    return SB_OK;
}

sb_method sb_adaptive_method(adaptive_control *control)
{
    return (sb_method){.name = "reference", .step = step, .user = control};
}
