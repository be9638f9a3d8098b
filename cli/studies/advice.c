#include "cli/studies/advice.h"

#include <gsl/gsl_statistics_double.h>

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/plugins.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/cost.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"
#include "integrators/internal/kernels.h"

enum { FEW_PARTICLES = 64 };

/* For all the items together, and for one that is timed again. */
static const double TIMING_SECONDS = 2.5, RETIMING_SECONDS = 0.05;

/* A search whose runs have fewer evaluations than this, over all the particles, is quick, and is never called off. */
static const double QUICK_EVALUATIONS = 1 << 16;

/* It is called off once the cost is sure to be this many times the leader's, which a glance at the timings can tell. */
static const double OUTCLASSED = 2, GLANCE_SECONDS = 0.02;

/* So many times a leader's evaluations cannot be made up for by cheaper steps, or by f32. An adaptive step has its
 * controller to pay for too, and with walls or a plug-in's force it has no SIMD lanes. */
static const double FAR_BEHIND = 8, FAR_BEHIND_ADAPTIVE = 32, FAR_BEHIND_WITHOUT_LANES = 256;

sb_stepping advised_stepping(const request *asked, const alternative *item)
{
    sb_stepping how =
        item->adapts ? stepping_within(asked, item->method, item->found.run.rtol) : stepping_with(asked, item->method);
    how.precision = item->precision;
    return how;
}

/* In the catalogue's order. */
static int place_of(const alternative *item)
{
    return (int)(4 * method_index(item->method)) + 2 * item->adapts + (int)item->precision;
}

static bool is_euler(const alternative *item)
{
    return item->method == find_method("euler") && item->precision == SB_F64;
}

static bool is_ranked(const alternative *item)
{
    return item->found.outcome == SEARCH_MET && isfinite(item->cost_ns);
}

static void add_item(const request *asked, sb_benchmark *all, const alternative *item, double dt)
{
    /* Particles that are solved for, or meet a wall, go one at a time: a few cost the same each, and are timed sooner.
     */
    const measurement *run = &item->found.run;
    const double plain_evaluations = item->method->evaluations * ((double)run->steps + 1);
    const bool one_by_one = item->method->flags & SB_METHOD_IMPLICIT ||
                            (has_walls(asked->trial.world.particles) && run->force_evals > 1.2 * plain_evaluations);
    const size_t particles = particle_count(asked);
    all->def.may_time_fewer = true;
    add_candidate(asked, all, advised_stepping(asked, item), dt,
                  one_by_one && !asked->options.particles.use ? smaller(particles, FEW_PARTICLES) : particles);
}

/* The dt to time an item at, on which the cost of an implicit solve or of walls depends; NaN if it is not to be timed.
 * A figure needs the time even of one that has no cost to be ranked by. */
static double own_dt(const request *asked, const alternative *item, bool times_all)
{
    const search_result *found = &item->found;
    const double duration = asked->trial.truth.duration;
    if (found->outcome != SEARCH_MET)
        return found->estimated_steps > 0 || !isfinite(found->run.error) || !times_all
                   ? duration / found->estimated_steps
                   : found->run.dt;
    return item->adapts ? duration / mean_steps(&found->run) : found->run.dt;
}

/* One that is outclassed keeps the time that showed it. */
static void time_items(const request *asked, alternative *items, size_t count, double tick, double seconds)
{
    sb_benchmark *all = open_benchmark(asked);
    size_t *owners = keep(count, sizeof *owners);
    size_t outclassed = 0;
    const bool times_all = asked->options.command_bit == IN_REPORT || asked->options.plot.use;
    for (size_t i = 0; i < count; i++) {
        const double dt = tick > 0 ? tick : own_dt(asked, &items[i], times_all);
        if (items[i].found.outcome == SEARCH_OUTCLASSED) {
            outclassed++;
            continue;
        }
        items[i].ns = NAN;
        if (!(dt > 0))
            continue;
        owners[all->count] = i;
        add_item(asked, all, &items[i], dt);
    }
    time_all(asked, all, seconds * fmax(0.3, 1 - (double)outclassed / (double)count));
    for (size_t i = 0; i < all->count; i++)
        items[owners[i]].ns = all->items[i].timing.ns;
    sb_benchmark_destroy(all);
}

/* The searches, of which one is under way. */
typedef struct race {
    const request *asked;
    alternative *runner;
    bool drops_slow;
    /* Of the explicit ones that have met the goal, that with the fewest evaluations; or NULL. */
    const alternative *leader;
    double step_ratio; /* of a step of the runner's to one of the leader's; 0 until they have been timed */
    double done;
} race;

/* Timing a method may mean compiling it, which is wasted on one that is this far behind. Euler is followed further, for
 * the comparison with it. */
static bool is_far_behind(const race *now, double evaluations)
{
    const alternative *leader = now->leader;
    const scene *world = &now->asked->trial.world;
    const bool has_lanes = !has_walls(world->particles) && !plugin_of_problem(world->problem);
    const double factor = !leader->adapts ? FAR_BEHIND : has_lanes ? FAR_BEHIND_ADAPTIVE : FAR_BEHIND_WITHOUT_LANES;
    return !is_euler(now->runner) && evaluations > factor * leader->found.run.force_evals;
}

/* A timing may have to compile the method. So it is made only if long runs are ahead, and the method may well be too
 * dear: evaluations cost about the same in all the explicit methods that we generate. */
static bool is_worth_timing(const race *now, const measurement *run, double steps, double evaluations, double quick)
{
    const method_rule *rule = sb_rule_of(now->runner->method);
    const bool is_like_leader = is_explicit(rule) && now->runner->adapts == now->leader->adapts;
    const double discount = now->runner->precision == SB_F32 && now->leader->precision == SB_F64 ? 2 : 1;
    return (run->force_evals > quick || steps > 2 * mean_steps(run)) &&
           (!is_like_leader || evaluations > discount * OUTCLASSED * now->leader->found.run.force_evals);
}

/* Other work on the machine only adds time, so of a few samples the least is the one to trust. */
static double least_ns(const candidate *entry)
{
    const timing *taken = &entry->timing;
    return taken->rounds > 0 ? gsl_stats_min(taken->samples, 1, (size_t)taken->rounds) : (double)NAN;
}

/* The two are timed briefly, in turns. */
static bool is_dearer_than_leader(race *now, const measurement *run, double steps)
{
    if (!(now->step_ratio > 0)) {
        alternative so_far = *now->runner;
        so_far.found.run = *run;
        sb_benchmark *pair = open_benchmark(now->asked);
        add_item(now->asked, pair, &so_far, now->asked->trial.truth.duration / mean_steps(run));
        add_item(now->asked, pair, now->leader, own_dt(now->asked, now->leader, false));
        require(sb_benchmark_run(pair, GLANCE_SECONDS));
        now->runner->ns = pair->items[0].timing.ns;
        now->step_ratio = least_ns(&pair->items[0]) / least_ns(&pair->items[1]);
        sb_benchmark_destroy(pair);
    }
    return steps * now->step_ratio > OUTCLASSED * mean_steps(&now->leader->found.run);
}

static bool can_still_win(void *self, const measurement *run, double steps)
{
    race *now = self;
    show_progress(
        text_of("%s at %s", shortened(printable(now->runner->method->name), 30), pace_text(run->dt, run->rtol)),
        now->done);
    const double quick = QUICK_EVALUATIONS / (double)scene_weight(&now->asked->trial.world);
    /* A run that has failed or was given up has no true count. */
    const double a_step = fmax(run->force_evals / mean_steps(run), now->runner->method->evaluations);
    if (!now->drops_slow || !now->leader || !(steps * a_step > quick))
        return true;
    return !is_far_behind(now, steps * a_step) &&
           !(is_worth_timing(now, run, steps, steps * a_step, quick) && is_dearer_than_leader(now, run, steps));
}

/* Adaptive steps and high orders come first, since they soon give a cost that the rest must beat. */
static int compare_promise(const void *left, const void *right)
{
    const alternative *a = left;
    const alternative *b = right;
    if (a->adapts != b->adapts)
        return b->adapts - a->adapts;
    if (a->method->order != b->method->order)
        return b->method->order - a->method->order;
    return place_of(a) - place_of(b);
}

/* In f32 a method needs as many steps as in f64, and at best halves their cost, which OUTCLASSED allows for. */
static bool shares_defeat(const alternative *item, const alternative *twin)
{
    return item->precision == SB_F32 && twin->method == item->method && twin->adapts == item->adapts &&
           twin->found.outcome == SEARCH_OUTCLASSED;
}

static void meet_tolerance(request *asked, advice_def def, alternative *items, size_t count)
{
    qsort(items, count, sizeof *items, compare_promise);
    race now = {asked, .drops_slow = def.drops_slow};
    def.goal.is_worth = can_still_win;
    def.goal.self = &now;
    for (now.runner = items; now.runner < items + count; now.runner++) {
        alternative *item = now.runner;
        const sb_stepping how = advised_stepping(asked, item);
        now.step_ratio = 0;
        now.done = (double)(item - items) / (double)count;
        show_progress(printable(item->method->name), now.done);
        def.goal.has_rival = def.drops_slow && now.leader && !is_euler(item);
        if (item > items && shares_defeat(item, item - 1)) {
            item->found = item[-1].found;
            continue;
        }
        require_run(
            asked, how.method,
            (item->adapts ? sb_find_tolerance : sb_find_step)(&asked->trial.truth, &how, &def.goal, &item->found));
        if (item->found.outcome == SEARCH_MET && is_explicit(sb_rule_of(item->method)) &&
            (!now.leader || item->found.run.force_evals < now.leader->found.run.force_evals))
            now.leader = item;
    }
    time_items(asked, items, count, 0, TIMING_SECONDS);
}

static double affordable_substeps(const advice *plan, const alternative *item)
{
    return floor(plan->budget_ns / (item->ns * (double)plan->particles));
}

static void find_least_error(request *asked, const advice *plan, alternative *item, double affordable)
{
    const double tick = plan->goal.tick;
    const sb_stepping how = advised_stepping(asked, item);
    const double substeps =
        fmin(affordable, fmax(1, floor((double)plan->goal.max_steps * tick / asked->trial.truth.duration)));
    search_result *found = &item->found;
    *found = (search_result){.outcome = SEARCH_TOO_MANY_STEPS, .run = {.error = NAN}, .estimated_steps = NAN};
    if (affordable >= 1)
        require_run(asked, how.method, sb_find_least_error(&asked->trial.truth, &how, tick, substeps, &found->run));
    if (isfinite(found->run.error))
        found->outcome = SEARCH_MET;
}

/* With walls or a solver, the cost of a step depends on dt: a ball that Euler keeps bouncing at 60 Hz comes to rest
 * with shorter steps. So the item is timed again at the dt that was chosen, and chosen again if that does not fit. Only
 * the first pass may add sub-steps, and so the loop ends. */
static void refit_at_own_dt(request *asked, const advice *plan, alternative *item)
{
    double timed_dt = plan->goal.tick;
    for (bool first = true; item->found.outcome == SEARCH_MET && item->found.run.dt != timed_dt; first = false) {
        const double affordable_before = affordable_substeps(plan, item);
        timed_dt = item->found.run.dt;
        time_items(asked, item, 1, 0, RETIMING_SECONDS);
        const double substeps = round(plan->goal.tick / timed_dt);
        const double affordable = affordable_substeps(plan, item);
        if (affordable < substeps)
            find_least_error(asked, plan, item, substeps > 1 ? fmax(1, affordable) : 0);
        else if (first && substeps == affordable_before && affordable > 1.25 * substeps)
            find_least_error(asked, plan, item, affordable);
    }
}

static void fit_budget(request *asked, const advice *plan, alternative *items, size_t count)
{
    time_items(asked, items, count, plan->goal.tick, TIMING_SECONDS);
    for (size_t i = 0; i < count; i++) {
        show_progress(printable(items[i].method->name), (double)i / (double)count);
        find_least_error(asked, plan, &items[i], affordable_substeps(plan, &items[i]));
        if (has_walls(asked->trial.world.particles) || items[i].method->flags & SB_METHOD_IMPLICIT)
            refit_at_own_dt(asked, plan, &items[i]);
    }
}

static int compare_items(const void *left, const void *right, void *by_error)
{
    const alternative *a = left;
    const alternative *b = right;
    if (is_ranked(a) != is_ranked(b))
        return is_ranked(a) ? -1 : 1;
    if (!is_ranked(a))
        return place_of(a) - place_of(b);
    if (*(bool *)by_error && a->found.run.error != b->found.run.error)
        return a->found.run.error < b->found.run.error ? -1 : 1;
    return (a->cost_ns > b->cost_ns) - (a->cost_ns < b->cost_ns);
}

/* Returns how many there are with Euler in f64, which is weighed even if it was not asked about. */
static size_t list_alternatives(const request *asked, advice_def def, advice *plan)
{
    plan->items = keep(2 * asked->methods.count * def.precisions.count + 1, sizeof *plan->items);
    const sb_force *force = &asked->trial.world.problem->force;
    bool has_euler = false;
    for (size_t i = 0; i < asked->methods.count * def.precisions.count; i++) {
        alternative item = {.method = asked->methods.items[i / def.precisions.count],
                            .precision = (sb_precision)def.precisions.items[i % def.precisions.count]};
        if (!has_precision(item.method->precisions, item.precision) || !sb_force_has_precision(force, item.precision))
            continue;
        has_euler |= is_euler(&item);
        plan->items[plan->count++] = item;
        item.adapts = def.adaptive && sb_method_adapts(item.method);
        if (item.adapts)
            plan->items[plan->count++] = item;
    }
    if (!has_euler)
        plan->items[plan->count] = (alternative){.method = find_method("euler")};
    return plan->count + !has_euler;
}

advice give_advice(request *asked, advice_def def)
{
    def.goal.atol = atol_for(asked, (double)NAN);
    advice plan = {.goal = def.goal, .budget_ns = def.budget_ns, .adaptive = def.adaptive};
    const size_t weighed = list_alternatives(asked, def, &plan);
    plan.particles = particle_count(asked);
    check_memory_for(asked, advised_stepping(asked, &(alternative){.method = find_method("euler")}));

    if (def.budget_ns > 0)
        fit_budget(asked, &plan, plan.items, weighed);
    else
        meet_tolerance(asked, def, plan.items, weighed);
    size_t kept = 0;
    for (alternative *item = plan.items; item < plan.items + weighed; item++) {
        item->cost_ns =
            item->ns * (item->found.outcome == SEARCH_MET ? mean_steps(&item->found.run) : item->found.estimated_steps);
        if (is_euler(item))
            plan.euler = *item;
        if (!is_euler(item) || weighed == plan.count)
            plan.items[kept++] = *item;
    }
    bool by_error = def.budget_ns > 0;
    qsort_r(plan.items, plan.count, sizeof *plan.items, compare_items, &by_error);
    while (plan.ranked < plan.count && is_ranked(&plan.items[plan.ranked]))
        plan.ranked++;
    return plan;
}

/* An adaptive step costs more than a fixed one with as many evaluations, but not this many times more. */
static const double WORTH_A_HINT = 4;

/* Without a fixed step to compare with, a hint may cost runs of this many evaluations. */
static const double HINT_EVALUATIONS = 3e5;

static bool is_within(void *most_evaluations, const measurement *run, double steps)
{
    (void)steps;
    return run->force_evals < *(const double *)most_evaluations;
}

/* It is one of those that were ranked, since another's gain might come from its order alone. NULL if none suits. */
static const sb_method *likeliest_adaptive(const request *asked)
{
    const sb_method *best = NULL;
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        const bool is_implicit = method->flags & SB_METHOD_IMPLICIT;
        if (sb_method_adapts(method) && has_precision(method->precisions, asked->how.precision) &&
            is_implicit == asked->trial.truth.is_stiff && (!best || method->order > best->order))
            best = method;
    }
    return best;
}

const char *adaptive_hint(request *asked, const advice *plan)
{
    if (plan->adaptive || plan->goal.tick > 0 || adaptive_conflict(asked))
        return NULL;
    const sb_method *method = likeliest_adaptive(asked);
    if (!method)
        return NULL;
    const double fixed = plan->ranked > 0 ? plan->items->found.run.force_evals : HUGE_VAL;
    double most = fmin(fixed / WORTH_A_HINT, HINT_EVALUATIONS / (double)scene_weight(&asked->trial.world));
    search_def goal = plan->goal;
    goal.max_steps = (uint64_t)fmin((double)goal.max_steps, most + 1);
    goal.is_worth = is_within;
    goal.self = &most;
    const sb_stepping how = stepping_with(asked, method);
    search_result found;
    show_progress("adaptive steps", 1);
    require_run(asked, method, sb_find_tolerance(&asked->trial.truth, &how, &goal, &found));
    if (found.outcome != SEARCH_MET || found.run.force_evals * WORTH_A_HINT > fixed)
        return NULL;
    return text_of("Adaptive steps are likely to be much cheaper here: %s meets the tolerance with %.0f evaluations of "
                   "the force%s. Add --adaptive to rank them too.",
                   method->name, found.run.force_evals, plan->ranked > 0 ? text_of(", against %.0f", fixed) : "");
}
