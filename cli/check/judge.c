#include <string.h>

#include "cli/base/memory.h"
#include "cli/base/numbers.h"
#include "cli/check/findings.h"
#include "cli/input/tolerance_input.h"

/* As a share of the top speed. A velocity that is staggered by a step is nearer than this on any ladder's finest rung.
 */
static const double FAR_OFF = 0.1;

/* The file keeps 15 digits. */
static const double STORED_PRECISION = 1e-13;

static finding order_finding(const record *now, double expected, subject tested)
{
    return (finding){now->method,
                     now->problem,
                     "order",
                     NAN,
                     expected,
                     now->order,
                     sb_verdict_name(now->verdict),
                     .command = tested.asked ? converge_line(tested) : NULL,
                     .tested = tested};
}

static finding error_finding(const record *now, const recorded_run *run, error_kind kind, subject tested)
{
    return (finding){now->method,
                     now->problem,
                     error_names[kind],
                     run->dt,
                     NAN,
                     run->errors[kind],
                     .command =
                         text_of("%s --dt %s", converge_line(tested), exact_text(run->dt, (char[NUMBER_SIZE]){0})),
                     .tested = tested};
}

static const char *state_of(const record *entry)
{
    return entry->verdict == SB_CONVERGES ? text_of("has order %.2f", entry->order)
                                          : text_of("has the verdict '%s'", sb_verdict_name(entry->verdict));
}

static void add_finding(findings *all, finding found, bool passes, const char *message)
{
    if (!passes) {
        found.status = STATUS_FAIL;
        found.message = message;
    }
    APPEND(all->items, all->count, found);
}

static bool reaches(const record *now, double order)
{
    return now->verdict == SB_EXACT || (now->verdict == SB_CONVERGES && now->order >= order - ORDER_SLACK);
}

/* A slope that has not settled is no order, but it does show that the error falls at least so fast. */
static bool falls_as_fast_as(const record *now, double order)
{
    return now->slope >= order - ORDER_SLACK;
}

static const char *explained(const record *now, const char *message)
{
    return now->explanation ? text_of("%s. %s", message, now->explanation) : message;
}

void judge_order(findings *all, const record *now, double expected, const char *source, subject tested)
{
    const bool bounded = now->met_round_off && falls_as_fast_as(now, expected);
    if (bounded)
        note("%s on %s: meets round-off before its slope settles; until then the slope is %.1f, enough for order %g",
             now->method, now->problem, now->slope, expected);
    finding found = order_finding(now, expected > 0 ? expected : (double)NAN, tested);
    found.shows_order = now->verdict == SB_CONVERGES && reaches(now, expected);
    found.is_cut_short = now->met_round_off && !(now->slope < NEARLY * expected);
    add_finding(all, found, reaches(now, expected) || bounded,
                explained(now, expected > 0 ? text_of("%s, but order %g is %s", state_of(now), expected, source)
                                            : state_of(now)));
}

void judge_on_frames(findings *all, const record *now, bool converges, subject tested)
{
    finding found = order_finding(now, NAN, tested);
    found.quantity = "order_on_frames";
    add_finding(all, found, converges, explained(now, text_of("%s on uneven frames", state_of(now))));
}

void judge_probe(findings *all, const char *method, const char *quantity, const char *failure, const char *cause)
{
    add_finding(all, (finding){method, "probe", quantity, NAN, NAN, NAN, .is_probe = true, .cause = cause}, !failure,
                failure);
}

void excuse_round_off(findings *all)
{
    const finding *const end = all->items + all->count;
    for (finding *found = all->items; found < end; found++) {
        if (found->status != STATUS_FAIL || !found->is_cut_short)
            continue;
        const finding *other = all->items;
        while (other < end &&
               !(other->shows_order && other->baseline >= found->baseline && strcmp(other->method, found->method) == 0))
            other++;
        if (other == end)
            continue;
        found->status = STATUS_PASS;
        note("warning: %s on %s meets round-off before its slope settles; it has order %.2f on %s", found->method,
             found->problem, other->value, other->problem);
    }
}

/* An inconclusive fit leaves the size of the error to judge by: the least, as a share of the top speed. */
static double least_velocity_error(const ladder *steps)
{
    double least = HUGE_VAL;
    for (const measurement *run = steps->rungs; run < steps->rungs + steps->count; run++)
        if (resolves_motion(run) || run == steps->rungs + steps->count - 1)
            least = fmin(least, run->velocity_error / run->top_speed);
    return least;
}

void judge_velocities(findings *all, const record *now, double expected, subject tested)
{
    const ladder *steps = &tested.each->steps;
    const order_fit *fit = &steps->velocity_fit;
    const measurement *finest = &steps->rungs[steps->count - 1];
    if (isnan(finest->velocity_error) || !(reaches(now, 0) || now->met_round_off) || fit->verdict == SB_EXACT)
        return;
    const bool is_news = reaches(now, expected) || now->met_round_off; /* or else the positions have failed already */
    if (fit->verdict == SB_CONVERGES) {
        /* A ball that comes to rest makes hops as low as its error in position, whose speed is that error's root. */
        if (is_news && fit->order < (finest->has_walls ? expected / 2 : expected) - ORDER_SLACK)
            note(
                "%s on %s: its velocities have order %.2f, less than the %g of its positions. That is fair if they are "
                "staggered by a part of a step.",
                now->method, now->problem, fit->order, expected);
        return;
    }
    if (fit->verdict == SB_INCONCLUSIVE && least_velocity_error(steps) < FAR_OFF) {
        if (is_news && fit->cause != CAUSE_ROUND_OFF && !finest->has_jumps)
            note("%s on %s: cannot tell whether its velocities converge; at dt = %.3g they are off by %.3g",
                 now->method, now->problem, finest->dt, finest->velocity_error);
        return;
    }
    const finding found = {now->method,
                           now->problem,
                           "velocity_order",
                           NAN,
                           expected > 0 ? expected : (double)NAN,
                           NAN,
                           sb_verdict_name(fit->verdict),
                           .command = converge_line(tested),
                           .tested = tested};
    add_finding(all, found, false,
                text_of("its velocities do not converge to the true ones: at dt = %.3g they are off by %.3g, where the "
                        "top speed is %.3g",
                        finest->dt, finest->velocity_error, finest->top_speed));
}

static void judge_recorded_order(findings *all, const record *now, const record *before, subject tested)
{
    const double order = before->verdict == SB_EXACT ? HUGE_VAL : before->verdict == SB_CONVERGES ? before->order : 0;
    finding found = order_finding(now, before->order, tested);
    found.is_from_baseline = true;
    if (before->verdict != SB_EXACT && reaches(now, order + 2 * ORDER_SLACK))
        found.status = STATUS_IMPROVED;
    const bool no_worse =
        order == 0 ? now->verdict == before->verdict || now->verdict == SB_INCONCLUSIVE : falls_as_fast_as(now, order);
    add_finding(all, found, reaches(now, order) || no_worse,
                explained(now, text_of("%s, but in the baseline it %s", state_of(now), state_of(before))));
}

/* Holds a figure of one run to its baseline. A change within `round_off` means nothing. */
static void judge_change(findings *all, finding found, double slack, double round_off)
{
    const double margin = found.baseline * (slack + STORED_PRECISION) + round_off;
    if (found.value < found.baseline - margin)
        found.status = STATUS_IMPROVED;
    const double factor = found.value / found.baseline;
    const char *change = !isfinite(factor) ? ""
                         : factor < 2      ? text_of(" (%.2g%% worse)", 100 * (factor - 1))
                                           : text_of(" (%s times worse)", factor_text(factor));
    const char *what = text_of("%s at %s", found.quantity, pace_text(found.dt, found.rtol));
    add_finding(all, found, found.value <= found.baseline + margin,
                isnan(found.value) || isnan(found.baseline)
                    ? text_of("has no %s %s", what, isnan(found.value) ? "any more" : "in the baseline")
                    : text_of("%s went from %.4g to %.4g%s", what, found.baseline, found.value, change));
}

/* A program that now prints fewer digits earns no wider margin by it. */
static double shared_round_off(double before, double now)
{
    return fmin(before, 2 * now);
}

static void judge_recording(findings *all, finding found)
{
    found.baseline = found.value;
    found.status = STATUS_UPDATED;
    add_finding(all, found, isfinite(found.value),
                text_of("has no finite %s at %s to record", found.quantity, pace_text(found.dt, found.rtol)));
}

void judge_against(findings *all, const record *now, const record *before, double slack, subject tested)
{
    judge_recorded_order(all, now, before, tested);
    for (size_t i = 0; i < before->run_count; i++) {
        for (error_kind kind = 0; kind < ERROR_KINDS; kind++) {
            finding found = error_finding(now, &now->runs[i], kind, tested);
            found.baseline = before->runs[i].errors[kind];
            if (kind != ERROR_ENERGY || !isnan(found.baseline) || !isnan(found.value))
                judge_change(all, found, slack,
                             shared_round_off(before->runs[i].round_off[kind], now->runs[i].round_off[kind]));
        }
    }
}

/* These rows have no subject, since the experiments that look for a cause are all on fixed steps. */
void judge_tolerances(findings *all, const record *now, const record *before, double slack, subject tested)
{
    for (size_t i = 0; i < now->adaptive_count; i++) {
        const recorded_tolerance *run = &now->adaptive[i];
        const recorded_tolerance *old = before ? &before->adaptive[i] : run;
        const char *line = text_of("%s --rtol %.15g%s", converge_line(tested), run->rtol,
                                   run->atol != run->rtol ? text_of(" --atol %.15g", run->atol) : "");
        const finding rows[] = {
            {now->method, now->problem, "error", NAN, old->error, run->error, .command = line, .rtol = run->rtol},
            {now->method, now->problem, "force_evals", NAN, old->force_evals, run->force_evals, .command = line,
             .rtol = run->rtol}};
        /* A run that has failed did only a part of its work. */
        const size_t count = isnan(run->force_evals) || isinf(run->error) ? 1 : 2;
        for (size_t k = 0; k < count; k++) {
            if (before)
                judge_change(all, rows[k], slack, k == 0 ? shared_round_off(old->round_off, run->round_off) : 0);
            else
                judge_recording(all, rows[k]);
        }
    }
}

void judge_update(findings *all, const record *now, subject tested)
{
    finding found = order_finding(now, now->order, tested);
    found.status = STATUS_UPDATED;
    found.is_from_baseline = true;
    add_finding(all, found, true, NULL);
    if (!reaches(now, 0))
        note("%s",
             explained(now, text_of("warning: %s on %s %s, so the baseline holds it to its errors but to no order",
                                    now->method, now->problem, state_of(now))));
    for (const recorded_run *run = now->runs; run < now->runs + now->run_count; run++)
        for (error_kind kind = 0; kind < ERROR_KINDS; kind++)
            if (kind != ERROR_ENERGY || !isnan(run->errors[kind]))
                judge_recording(all, error_finding(now, run, kind, tested));
}

void judge_missing(findings *all, const record *entry, const char *message)
{
    finding found = order_finding(entry, NAN, (subject){0});
    found.is_from_baseline = true;
    add_finding(all, found, false, message);
}
