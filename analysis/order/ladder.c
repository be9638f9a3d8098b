#include "analysis/internal/order.h"

#include <stdlib.h>
#include <string.h>

#include "integrators/internal/arrays.h"
#include "integrators/internal/rules.h"

enum {
    FIRST_STEPS = 8,
    FLOOR_STEPS = 64,        /* a lucky zero at a coarse dt does not end the climb before this */
    TRUSTED_STEPS = 4096,    /* a small mistake hides behind the true error until dt is small too */
    PATIENT_STEPS = 1 << 17, /* from here a line through scattered errors is good enough */
    MOST_STEPS = 1 << 20
};

static sb_status run_method(const tested_integrator *self, double dt, measurement *result)
{
    return sb_measure(self->truth, &self->how, dt, HUGE_VAL, result);
}

tested_integrator sb_method_integrator(reference *truth, const sb_stepping *how)
{
    /* Among many bodies a step costs in proportion to the pairs, of which about eight take as long as a particle. */
    const size_t count = truth->world->count;
    const size_t pairs = count * group_size(truth->world);
    const uint64_t affordable = (uint64_t)MOST_STEPS * 4 / (pairs / 8 > count ? pairs / 8 : scene_weight(truth->world));
    const uint64_t most_steps = smaller(MOST_STEPS, affordable < TRUSTED_STEPS ? TRUSTED_STEPS : (size_t)affordable);
    return (tested_integrator){.run = run_method, .truth = truth, .how = *how, .most_steps = most_steps};
}

/* A slope that is off by more than this is nearer to another whole number. */
static const double HALF_AN_ORDER = 0.5;

/* The estimates of round-off allow for a motion that magnifies a rounding this many times, as an orbit does. */
static const double USUAL_AMPLIFICATION = 30;

static bool blames_method(sb_verdict verdict)
{
    return verdict == SB_WRONG_LIMIT || verdict == SB_DIVERGES;
}

/* Fits the errors in position, or those in velocity. */
static order_fit fit_in(const ladder *steps, bool velocities, sb_precision precision, bool may_remember)
{
    measurement rungs[MAX_RUNGS];
    for (size_t i = 0; i < steps->count; i++) {
        rungs[i] = steps->rungs[i];
        rungs[i].remembers &= may_remember;
        rungs[i].amplification = steps->amplification;
        if (velocities)
            rungs[i] = sb_velocity_view(&rungs[i], precision);
    }
    return sb_fit_order(rungs, steps->count, precision);
}

/* A foreign program does not say in which precision it works. On a guess, it is not also granted the far larger noise
 * of a remembered position, unless that is all that there is at every dt. */
static order_fit fit_errors(const ladder *steps, bool velocities, sb_precision precision)
{
    const order_fit fit = fit_in(steps, velocities, precision, true);
    const bool unexplained = (fit.verdict == SB_INCONCLUSIVE || fit.verdict == SB_DIVERGES) && !fit.at_floor;
    if (!unexplained || !steps->rungs[steps->count - 1].may_be_f32)
        return fit;
    order_fit single = fit_in(steps, velocities, SB_F32, true);
    if (single.verdict != SB_EXACT)
        single = fit_in(steps, velocities, SB_F32, false);
    return single.verdict != SB_INCONCLUSIVE || single.at_floor ? single : fit;
}

/* Whether the same run in f64 is far closer. In f32 a short step's change can round to nothing, so that the error grows
 * as dt shrinks, or settles where the body has not moved at all. */
static bool is_due_to_f32(const tested_integrator *tested, const measurement *run)
{
    sb_stepping wide = tested->how;
    wide.precision = SB_F64;
    measurement control;
    return tested->how.precision == SB_F32 && wide.method &&
           sb_measure(tested->truth, &wide, run->dt, HUGE_VAL, &control) == SB_OK && control.error < run->error / 4;
}

/* Before a method is blamed, this finds how much of its error the motion itself makes out of a rounding. */
static sb_status measure_amplification(const tested_integrator *tested, ladder *result)
{
    const measurement *finest = &result->rungs[result->count - 1];
    const double nudge = real_epsilon(tested->how.precision);
    double moved;
    const sb_status status = sb_reference_sensitivity(tested->truth, nudge, &moved);
    const double usual = USUAL_AMPLIFICATION * nudge * finest->size;
    result->amplification = fmax(1, (moved - 2 * tested->truth->uncertainty) / usual);
    return status;
}

static sb_status add_rung(const tested_integrator *tested, double dt, ladder *result)
{
    if (tested->observer.before_run)
        tested->observer.before_run(tested->observer.self, dt);
    measurement run;
    sb_status status = tested->run(tested, dt, &run);
    if (status != SB_OK)
        return status;
    size_t place = 0;
    while (place < result->count && result->rungs[place].dt > dt)
        place++;
    memmove(&result->rungs[place + 1], &result->rungs[place], (result->count - place) * sizeof run);
    result->rungs[place] = run;
    result->count++;
    result->fit = fit_errors(result, false, tested->how.precision);
    if (blames_method(result->fit.verdict) && result->amplification == 0) {
        status = measure_amplification(tested, result);
        result->fit = fit_errors(result, false, tested->how.precision);
    }
    if (blames_method(result->fit.verdict) && is_due_to_f32(tested, &result->rungs[result->count - 1])) {
        sb_withhold_verdict(&result->fit, CAUSE_ROUND_OFF);
        result->fit.at_floor = true;
    }
    return status;
}

/* Two slopes can agree by chance on their way to the order. So unless a third agrees, the order is given only if it is
 * the one that the method declares, or the method declares none. */
static void require_settled(const tested_integrator *tested, order_fit *fit)
{
    const int declared =
        tested->how.method ? sb_declared_order(tested->truth->world, &tested->how, tested->truth->t_end) : 0;
    if (fit->verdict == SB_CONVERGES && !fit->settled && !fit->scattered && declared > 0 &&
        fabs(fit->order - declared) > HALF_AN_ORDER)
        sb_withhold_verdict(fit, fit->at_floor ? CAUSE_ROUND_OFF : CAUSE_UNSETTLED);
}

/* On uneven frames, the longest ones bend a high order's errors until just before round-off. A line through those is no
 * order, so it is withheld if it falls short of the declared one while the last halving does not by much. */
static void withhold_bent_line(const tested_integrator *tested, ladder *result)
{
    order_fit *fit = &result->fit;
    if (!tested->how.frames || !tested->how.method || fit->verdict != SB_CONVERGES || fit->settled || !fit->at_floor)
        return;
    const int declared = sb_declared_order(tested->truth->world, &tested->how, tested->truth->t_end);
    const double last = fmax(fit->order, sb_slope_between(&result->rungs[fit->last - 1], &result->rungs[fit->last]));
    if (fit->order < declared - 0.3 && last > 0.8 * declared) {
        sb_withhold_verdict(fit, CAUSE_ROUND_OFF);
        fit->slope = last;
    }
}

static const ladder EMPTY_LADDER = {.fit = {.order = NAN, .slope = NAN}, .velocity_fit = {.order = NAN, .slope = NAN}};

static bool has_climbed_enough(const order_fit *fit, uint64_t steps)
{
    return ((fit->at_floor || fit->verdict == SB_EXACT) && steps >= FLOOR_STEPS && fit->verdict != SB_WRONG_LIMIT) ||
           (fit->settled && steps >= TRUSTED_STEPS) || (fit->scattered && steps >= PATIENT_STEPS);
}

static sb_status halve_until_settled(const tested_integrator *tested, ladder *result)
{
    const double span = ladder_span(tested->truth);
    sb_status status = SB_OK;
    *result = EMPTY_LADDER;
    for (uint64_t steps = FIRST_STEPS; steps <= tested->most_steps; steps *= 2) {
        status = add_rung(tested, span / (double)steps, result);
        if (status != SB_OK || has_climbed_enough(&result->fit, steps))
            break;
    }
    for (uint64_t steps = FIRST_STEPS / 2; steps > 0 && status == SB_OK; steps /= 2) {
        if (result->fit.verdict != SB_EXACT && !(result->fit.at_floor && result->fit.verdict == SB_INCONCLUSIVE))
            break;
        status = add_rung(tested, span / (double)steps, result);
    }
    /* At a high order, one halving can leap from too coarse to round-off. A rung in between may still show the slope.
     */
    const size_t usable = result->fit.usable;
    if (status == SB_OK && result->fit.verdict == SB_INCONCLUSIVE && result->fit.at_floor && usable >= 2)
        status = add_rung(tested, result->rungs[usable - 1].dt / 1.5, result);
    if (status != SB_OK)
        return status;
    result->velocity_fit = fit_errors(result, true, tested->how.precision);
    if (blames_method(result->velocity_fit.verdict) && result->fit.verdict == SB_INCONCLUSIVE)
        sb_withhold_verdict(&result->velocity_fit, result->fit.cause);
    withhold_bent_line(tested, result);
    require_settled(tested, &result->fit);
    require_settled(tested, &result->velocity_fit);
    return SB_OK;
}

/* An order shows only among runs that each repeat the same pattern of frames. Of a long pattern, such as a capture,
 * each halving would bring in new frames, and one hitch among them can undo what the halving gained. */
enum { EXCERPT_FRAMES = 4 };

/* The frames around the sharpest change of length, which is the hardest part for a method. */
static sb_status excerpt_of(const sb_frames *frames, sb_frames **excerpt)
{
    size_t sharpest = 0;
    double most = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const double change = fabs(log(frame_length(frames, i + 1) / frame_length(frames, i)));
        sharpest = change > most ? i : sharpest;
        most = fmax(most, change);
    }
    double lengths[EXCERPT_FRAMES];
    for (size_t i = 0; i < EXCERPT_FRAMES; i++)
        lengths[i] = frame_length(frames, frames->count + sharpest + i - 1);
    return sb_frames_create(lengths, EXCERPT_FRAMES, excerpt);
}

/* With a long pattern, the fits come from an excerpt, and the rungs are then run again on the whole. */
static sb_status climb_ladder(const tested_integrator *tested, ladder *result)
{
    if (!tested->how.frames || tested->how.frames->count <= EXCERPT_FRAMES)
        return halve_until_settled(tested, result);
    sb_frames *excerpt;
    sb_status status = excerpt_of(tested->how.frames, &excerpt);
    tested_integrator on_excerpt = *tested;
    on_excerpt.how.frames = excerpt;
    if (status == SB_OK)
        status = halve_until_settled(&on_excerpt, result);
    sb_frames_destroy(excerpt);
    for (size_t i = 0; status == SB_OK && i < result->count; i++)
        status = tested->run(tested, result->rungs[i].dt, &result->rungs[i]);
    return status;
}

/* The slope between the finest two of the chosen steps that show the order which the full ladder found. */
static void find_asymptotic_pair(const ladder *chosen, bool velocities, sb_precision precision, double order,
                                 order_fit *fit)
{
    for (size_t i = chosen->count - 1; i > 0; i--) {
        const measurement *run = &chosen->rungs[i];
        const measurement fine = velocities ? sb_velocity_view(run, precision) : *run;
        const measurement coarse = velocities ? sb_velocity_view(run - 1, precision) : run[-1];
        const double slope = sb_slope_between(&coarse, &fine);
        if (fabs(slope - order) <= 0.2 && fine.error < fine.extent &&
            fine.error > 3 * sb_noise_floor(&fine, precision)) {
            *fit = (order_fit){.verdict = SB_CONVERGES, .order = slope, .slope = slope, .first = i - 1, .last = i};
            return;
        }
    }
}

/* Chosen steps cannot show by themselves that an error is round-off at every dt, nor that a slope or a limit will last
 * at shorter steps. The full ladder can, unless they go beyond it. */
static void confirm(ladder *chosen, const ladder *full, bool velocities, sb_precision precision)
{
    order_fit *fit = velocities ? &chosen->velocity_fit : &chosen->fit;
    const order_fit *known = velocities ? &full->velocity_fit : &full->fit;
    const bool goes_beyond = chosen->rungs[chosen->count - 1].dt < full->rungs[full->count - 1].dt;
    const bool agrees = fit->verdict == known->verdict && !(fabs(fit->order - known->order) > 0.3);
    if (fit->verdict == SB_EXACT && !agrees)
        sb_withhold_verdict(fit, CAUSE_ROUND_OFF);
    else if (fit->verdict != SB_INCONCLUSIVE && fit->verdict != SB_UNSTABLE && !agrees &&
             !(goes_beyond && fit->settled))
        sb_withhold_verdict(fit, known->verdict == SB_INCONCLUSIVE ? known->cause : CAUSE_LONG_STEPS);
    else if (fit->verdict == SB_INCONCLUSIVE && !fit->at_floor && known->verdict != SB_INCONCLUSIVE)
        fit->cause = chosen->count < 3 ? CAUSE_FEW_STEPS : CAUSE_LONG_STEPS;
    if (fit->verdict == SB_INCONCLUSIVE)
        find_asymptotic_pair(chosen, velocities, precision, known->order, fit);
}

/* There is no error to steer by, so unless the steps are chosen, they are a fixed series of halvings. */
static sb_status run_without_reference(const tested_integrator *tested, const double *dts, size_t count, ladder *result)
{
    enum { RUNGS = 8, FEWEST_STEPS = 128 };
    sb_status status = SB_OK;
    *result = EMPTY_LADDER;
    for (size_t i = 0; i < (count ? count : RUNGS) && status == SB_OK; i++) {
        const double dt = count ? dts[i] : ldexp(tested->truth->t_end / FEWEST_STEPS, -(int)i);
        if (tested->observer.before_run)
            tested->observer.before_run(tested->observer.self, dt);
        status = tested->run(tested, dt, &result->rungs[result->count++]);
    }
    result->fit = result->velocity_fit =
        (order_fit){.verdict = SB_INCONCLUSIVE, .cause = CAUSE_NO_REFERENCE, .order = NAN, .slope = NAN};
    return status;
}

sb_status sb_measure_ladder(const tested_integrator *tested, const double *dts, size_t count, ladder *result)
{
    if (tested->truth->kind == REFERENCE_NONE)
        return run_without_reference(tested, dts, count, result);
    if (count == 0)
        return climb_ladder(tested, result);
    sb_status status = SB_OK;
    *result = EMPTY_LADDER;
    for (size_t i = 0; i < count && status == SB_OK; i++)
        status = add_rung(tested, dts[i], result);
    if (status != SB_OK || result->fit.verdict == SB_UNSTABLE)
        return status;
    if (count < 2 && result->fit.verdict == SB_INCONCLUSIVE) {
        result->fit.cause = CAUSE_FEW_STEPS;
        return SB_OK;
    }

    result->velocity_fit = fit_errors(result, true, tested->how.precision);
    ladder *full = malloc(sizeof *full);
    status = full ? climb_ladder(tested, full) : SB_NO_MEMORY;
    for (int velocities = 0; velocities < 2 && status == SB_OK; velocities++)
        confirm(result, full, velocities, tested->how.precision);
    free(full);
    return status;
}

int sb_declared_order(const scene *world, const sb_stepping *how, double t_end)
{
    const sb_method *method = how->method;
    const int order = method->order_with_velocity && sb_scene_depends_on_velocity(world) ? method->order_with_velocity
                                                                                         : method->order;
    /* No method knows where in its step the force jumps, or where a wall was met unless that is located. */
    for (size_t i = 0; i < world->count && order > 1; i++) {
        const double *p = world->particles[i].value;
        const bool jumps =
            world->problem->opens && p[SLOT_C_OPEN] != p[SB_C] && p[SLOT_T_OPEN] > 0 && p[SLOT_T_OPEN] <= t_end;
        if (jumps || (world->formula && world->formula->jumps) ||
            (how->impact != SB_IMPACT_LOCATE && has_walls(&world->particles[i])))
            return 1;
    }
    return order;
}
