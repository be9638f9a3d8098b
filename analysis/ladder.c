#include "analysis/ladder.h"

#include <stdlib.h>
#include <string.h>

#include "integrators/formula/program.h"

enum {
    FIRST_STEPS = 8,
    FLOOR_STEPS = 64,        /* a lucky zero at a coarse dt does not end the climb before this */
    TRUSTED_STEPS = 4096,    /* a small mistake hides behind the true error until dt is small too */
    PATIENT_STEPS = 1 << 17, /* from here a line through scattered errors is good enough */
    MOST_STEPS = 1 << 20
};

static sb_status run_method(const subject *self, double dt, measurement *result)
{
    return sb_measure(self->truth, &self->how, dt, HUGE_VAL, result);
}

subject sb_method_subject(reference *truth, const stepping *how)
{
    const uint64_t affordable = (uint64_t)MOST_STEPS * 4 / truth->posed->count;
    return (subject){run_method, truth, *how, NULL,
                     affordable > MOST_STEPS      ? MOST_STEPS
                     : affordable < TRUSTED_STEPS ? TRUSTED_STEPS
                                                  : affordable};
}

/* A foreign program does not say in which precision it works. On a guess, it is not also granted the far larger noise
 * of a remembered position, unless that is all that there is at every dt. */
static void refit_as_f32(ladder *result)
{
    order_fit single = sb_fit_order(result->rungs, result->count, SB_F32);
    if (single.verdict != SB_EXACT) {
        measurement plain[MAX_RUNGS];
        for (size_t i = 0; i < result->count; i++) {
            plain[i] = result->rungs[i];
            plain[i].remembers = false;
        }
        single = sb_fit_order(plain, result->count, SB_F32);
    }
    if (single.verdict != SB_INCONCLUSIVE || single.at_floor)
        result->fit = single;
}

static sb_status add_rung(const subject *tested, double dt, ladder *result)
{
    measurement run;
    const sb_status status = tested->run(tested, dt, &run);
    if (status != SB_OK)
        return status;
    size_t place = 0;
    while (place < result->count && result->rungs[place].dt > dt)
        place++;
    memmove(&result->rungs[place + 1], &result->rungs[place], (result->count - place) * sizeof run);
    result->rungs[place] = run;
    result->count++;
    result->fit = sb_fit_order(result->rungs, result->count, tested->how.precision);
    if (result->rungs[result->count - 1].may_be_f32 &&
        (result->fit.verdict == SB_INCONCLUSIVE || result->fit.verdict == SB_DIVERGES) && !result->fit.at_floor) {
        refit_as_f32(result);
    }
    return SB_OK;
}

static bool has_climbed_enough(const order_fit *fit, uint64_t steps)
{
    return ((fit->at_floor || fit->verdict == SB_EXACT) && steps >= FLOOR_STEPS && fit->verdict != SB_WRONG_LIMIT) ||
           (fit->settled && steps >= TRUSTED_STEPS) || (fit->scattered && steps >= PATIENT_STEPS);
}

sb_status sb_climb_ladder(const subject *tested, ladder *result)
{
    const double t_end = tested->truth->t_end;
    sb_status status = SB_OK;
    *result = (ladder){.fit = {.order = NAN}};
    for (uint64_t steps = FIRST_STEPS; steps <= tested->most_steps; steps *= 2) {
        status = add_rung(tested, t_end / (double)steps, result);
        if (status != SB_OK || has_climbed_enough(&result->fit, steps))
            break;
    }
    for (uint64_t steps = FIRST_STEPS / 2; steps > 0 && status == SB_OK; steps /= 2) {
        if (result->fit.verdict != SB_EXACT && !(result->fit.at_floor && result->fit.verdict == SB_INCONCLUSIVE))
            break;
        status = add_rung(tested, t_end / (double)steps, result);
    }
    /* At a high order, one halving can leap from too coarse to round-off. A rung in between may still show the slope.
     */
    const size_t usable = result->fit.usable;
    if (status == SB_OK && result->fit.verdict == SB_INCONCLUSIVE && result->fit.at_floor && usable >= 2)
        status = add_rung(tested, result->rungs[usable - 1].dt / 1.5, result);
    return status;
}

/* A few chosen steps cannot show by themselves that an error is round-off at every dt, nor that the slope between two
 * of them is asymptotic. The full ladder can. */
static sb_status confirm(const subject *tested, ladder *result)
{
    ladder *full = malloc(sizeof *full);
    const sb_status status = full ? sb_climb_ladder(tested, full) : SB_NO_MEMORY;
    if (status == SB_OK && result->fit.verdict == SB_EXACT && full->fit.verdict != SB_EXACT)
        result->fit.verdict = SB_INCONCLUSIVE;
    for (size_t i = result->count - 1; i > 0 && status == SB_OK && result->fit.verdict == SB_INCONCLUSIVE; i--) {
        const measurement *fine = &result->rungs[i];
        const double slope = sb_slope_between(fine - 1, fine);
        if (fabs(slope - full->fit.order) <= 0.2 && fine->error < fine->extent &&
            fine->error > 3 * sb_noise_floor(fine, tested->how.precision))
            result->fit = (order_fit){.verdict = SB_CONVERGES, .order = slope, .first = i - 1, .last = i};
    }
    free(full);
    return status;
}

sb_status sb_run_ladder(const subject *tested, const double *dts, size_t count, ladder *result)
{
    sb_status status = SB_OK;
    *result = (ladder){.fit = {.order = NAN}};
    for (size_t i = 0; i < count && status == SB_OK; i++)
        status = add_rung(tested, dts[i], result);
    const bool doubtful = result->fit.verdict == SB_EXACT || (count >= 2 && result->fit.verdict == SB_INCONCLUSIVE);
    return status == SB_OK && doubtful ? confirm(tested, result) : status;
}

int sb_declared_order(const scene *posed, const stepping *how, double t_end)
{
    const sb_method *method = how->method;
    const int order = method->order_with_velocity && sb_scene_depends_on_velocity(posed) ? method->order_with_velocity
                                                                                         : method->order;
    /* No method knows where in its step the force jumps, or where a wall was met unless that is located. */
    for (size_t i = 0; i < posed->count && order > 1; i++) {
        const double *p = posed->particles[i].value;
        const bool jumps =
            posed->problem->opens && p[SLOT_C_OPEN] != p[SB_C] && p[SLOT_T_OPEN] > 0 && p[SLOT_T_OPEN] <= t_end;
        if (jumps || (posed->formula && posed->formula->jumps) ||
            (how->impact != SB_IMPACT_LOCATE && has_walls(&posed->particles[i])))
            return 1;
    }
    return order;
}
