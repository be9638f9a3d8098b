#include "cli/check/causes.h"

#include "cli/check/lookalike.h"
#include "cli/check/probe.h"
#include "cli/check/step_faults.h"
#include "cli/check/step_samples.h"
#include "cli/foreign/apart.h"
#include "cli/foreign/plugins.h"
#include "cli/input/method_file.h"
#include "cli/studies/theory.h"

/* An error that f32 causes is below this share of the coordinates, at the best dt. */
static const double F32_REACH = 1e-4;

/* The order that a failed row was held to. Of velocities, and on the frames of --thorough, any will do. */
static double order_wanted(const finding *found)
{
    return strcmp(found->quantity, "order") == 0 && found->baseline > 0 ? found->baseline : 0;
}

/* Between the two lies a slope that has not settled, or that round-off has bent. That is evidence of nothing. */
typedef enum outcome { PASSES, UNCLEAR, FAILS } outcome;

static outcome outcome_of(const finding *failed, const ladder *steps)
{
    const order_fit *fit = strcmp(failed->quantity, "velocity_order") == 0 ? &steps->velocity_fit : &steps->fit;
    if (fit_reaches(fit, order_wanted(failed)))
        return PASSES;
    const bool is_clear = fit->verdict == SB_WRONG_LIMIT || fit->verdict == SB_DIVERGES ||
                          fit->order < fmin(order_wanted(failed) - 2 * ORDER_SLACK, NEARLY * order_wanted(failed));
    return is_clear ? FAILS : UNCLEAR;
}

/* What the failed row would be on another problem, which is the experiment's control. */
static outcome outcome_on(const finding *failed, const char *name, const char *set, const char *ax,
                          const sb_frames *frames)
{
    subject control = move_to(failed->tested, (own_problem){"control", name, set, ax});
    control.frames = frames;
    const outcome found = outcome_of(failed, &climb_again(control)->steps);
    close_request(control.asked);
    return found;
}

static bool assumes_even_frames(const finding *failed)
{
    const subject tested = failed->tested;
    if (!tested.frames || outcome_of(failed, &climb_again((subject){tested.asked, tested.each, NULL})->steps) != PASSES)
        return false;
    return outcome_of(failed, &tested.each->steps) == FAILS ||
           (takes_any_force(tested) && outcome_on(failed, "spring", "vy=1", NULL, tested.frames) == FAILS);
}

static void note_time(const sb_force_batch *batch)
{
    words *times = batch->force->user;
    APPEND(times->items, times->count, text_of("%.4g", batch->t));
    for (int k = 0; k < 3; k++)
        memset(batch->a[k], 0, batch->at.count * real_size(batch->at.precision));
}

/* The two problems are the same, but the second tells the time by a coordinate that moves at speed 1. So if only the
 * first fails, the times that the method gives to the force are at fault. */
static const char *find_wrong_time(const finding *failed)
{
    if (!depends_on_time(&failed->tested.asked->trial.world) ||
        outcome_on(failed, "custom", "x=1,vy=1", "cos(2*t) - x", NULL) != FAILS ||
        outcome_on(failed, "custom", "x=1,vy=1", "cos(2*y) - x", NULL) != PASSES)
        return NULL;
    const sb_stepping how = stepping_of(failed->tested);
    words times[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        const sb_force recorder = {SB_FORCE_CALLBACK, .accelerate = note_time, .user = &times[i],
                                   .precisions = SB_HAS_F64 | SB_HAS_F32};
        (void)probe_end(&how, &(probe){recorder, 0, 0.5, 2 + i}, probe_start(0));
    }
    const words third = {times[1].items + times[0].count, times[1].count - times[0].count};
    return text_of("the force is taken at the wrong time%s",
                   times[1].count > times[0].count ? text_of(": in a step from t = 1 to 1.5, it is taken at t = %s",
                                                             shortened(join(third, ", "), 40))
                                                   : "");
}

static const char *find_wrong_velocity(const finding *failed)
{
    const bool matters = sb_scene_depends_on_velocity(&failed->tested.asked->trial.world) &&
                         outcome_on(failed, "spring", "c=0.5,y=1,z=1", NULL, NULL) == FAILS &&
                         outcome_on(failed, "spring", "c=0,y=1,z=1", NULL, NULL) == PASSES &&
                         outcome_on(failed, "orbit", "vz=0.5,vy=1.5", NULL, NULL) == PASSES;
    return matters
               ? "the velocity that it gives to the force is not accurate enough: it passes where the force depends "
                 "on position alone. If that is meant, declare order_with_velocity"
               : NULL;
}

static const char *find_failed_condition(const finding *failed)
{
    const tableau *butcher = tableau_of(sb_rule_of(failed->tested.each->method));
    order_proof proof;
    if (!butcher)
        return NULL;
    require(sb_prove_order(butcher, ROW_B, &proof));
    return proof.is_lower_bound || proof.order >= order_wanted(failed) - ORDER_SLACK
               ? NULL
               : text_of("its coefficients fail an order condition: %s", failed_condition_text(&proof));
}

/* Several methods take the same steps on one problem, so all the integrator's problems choose among them. The score is
 * 0 for one that differs where the order falls short too, unless the time could be the reason for that. */
static int score_of(const findings *all, const char *name, size_t candidate)
{
    int score = 0;
    for (const finding *row = all->items; row < all->items + all->count; row++) {
        if (!row->likenesses || strcmp(row->method, name) != 0)
            continue;
        if (row->likenesses[candidate] == UNLIKE && row->status == STATUS_FAIL && isfinite(row->value) &&
            !depends_on_time(&row->tested.asked->trial.world))
            return 0;
        score += (int)row->likenesses[candidate];
    }
    return score;
}

static const char *find_lookalike(findings *all, finding *failed)
{
    const sb_method *best = NULL;
    int best_score = 0;
    const bool uses_velocity = sb_scene_depends_on_velocity(&failed->tested.asked->trial.world);
    for (size_t k = 0; k < all->count; k++) {
        finding *other = &all->items[k];
        if (!other->likenesses && other->tested.asked && is_about_order(other) &&
            strcmp(other->method, failed->method) == 0)
            other->likenesses = compare_with_catalogue(other->tested);
    }
    for (size_t i = 0; sb_catalogue_method_at(i); i++) {
        const sb_method *known = sb_catalogue_method_at(i);
        const int order = known->order_with_velocity && uses_velocity ? known->order_with_velocity : known->order;
        const int score = score_of(all, failed->method, i);
        if (failed->likenesses[i] != UNLIKE && score > best_score && order < order_wanted(failed) - ORDER_SLACK) {
            best = known;
            best_score = score;
        }
    }
    if (!best)
        return NULL;
    return text_of("it behaves like %s, which has order %d%s", best->name, best->order,
                   best->order_with_velocity && best->order_with_velocity != best->order
                       ? text_of(", and %d where the force depends on velocity", best->order_with_velocity)
                       : "");
}

static bool has_small_error(const ladder *steps)
{
    bool is_small = false;
    for (const measurement *run = steps->rungs; run < steps->rungs + steps->count; run++)
        is_small |= run->error < F32_REACH * run->size;
    return is_small;
}

static const char *cause_of(findings *all, finding *failed)
{
    const subject tested = failed->tested;
    const sb_method *method = tested.each->method;
    const ladder *steps = &tested.each->steps;
    /* Even steps may be powers of 2, which f32 holds exactly. Then only the frames show that dt is rounded. */
    if (assumes_even_frames(failed)) {
        const char *rounding = has_small_error(steps) ? probe_f32(tested) : NULL;
        return rounding ? rounding : "it assumes even frames: with steps of one length it passes";
    }
    /* What is built in has no mistakes, and was only asked for more than it can do. */
    if (method && !plugin_of_method(method) && !path_of_method(method))
        return NULL;

    const bool is_general = takes_any_force(tested);
    const bool converges = steps->fit.verdict == SB_CONVERGES && order_wanted(failed) > 0;
    const char *cause = is_general ? probe_repeated_run(tested) : NULL;
    if (cause)
        return cause;
    words causes = converges ? (words){0} : find_step_faults(tested);
    if (is_general && (cause = find_wrong_time(failed)))
        APPEND(causes.items, causes.count, cause);
    if (is_general && !converges && (cause = probe_speed_limit(tested, steps->rungs[steps->count - 1].top_speed)))
        APPEND(causes.items, causes.count, cause);
    if (causes.count > 0)
        return join(causes, "\n  and: ");

    cause = order_wanted(failed) > 0 ? find_lookalike(all, failed) : NULL;
    if (!cause && method)
        cause = find_failed_condition(failed);
    if (!cause && is_general && order_wanted(failed) > 1 + ORDER_SLACK && !(steps->fit.order > 1 + ORDER_SLACK) &&
        steps->fit.verdict != SB_WRONG_LIMIT)
        cause = probe_second_order_term(tested);
    if (!cause && !converges && tested.asked->how.snap == 0 && has_small_error(steps))
        cause = probe_f32(tested);
    return cause || !is_general ? cause : find_wrong_velocity(failed);
}

static bool needs_cause(const finding *found)
{
    return found->status == STATUS_FAIL && found->tested.asked && is_about_order(found);
}

void find_causes(findings *all, size_t first)
{
    for (size_t i = first; i < all->count; i++)
        if (needs_cause(&all->items[i]))
            all->items[i].cause = cause_of(all, &all->items[i]);
}

/* Prints each cause, or nothing, and then a NUL. */
static void print_causes(void *self, FILE *out)
{
    findings *all = self;
    for (finding *found = all->items; found < all->items + all->count; found++) {
        if (!needs_cause(found))
            continue;
        limit_time_apart(found->tested.each->method ? found->tested.asked->options.timeout.value : 0);
        const char *cause = cause_of(all, found);
        fprintf(out, "%s%c", cause ? cause : "", '\0');
        fflush(out);
    }
}

void find_causes_apart(findings *all)
{
    buffer causes = {0};
    if (count_failures(*all) > 0)
        (void)run_apart(print_causes, all, &causes);
    for (size_t i = 0, read = 0; i < all->count && read < causes.size; i++) {
        if (!needs_cause(&all->items[i]))
            continue;
        all->items[i].cause = causes.data[read] ? causes.data + read : NULL;
        read += strlen(causes.data + read) + 1;
    }
}
