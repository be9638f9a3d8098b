#include "cli/studies/advice.h"

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/input/method_file.h"
#include "cli/studies/cost.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"

enum { FEW_PARTICLES = 64 };

/* For all the items together, and for one that is timed again. */
static const double TIMING_SECONDS = 2.5, RETIMING_SECONDS = 0.05;

static sb_stepping stepping_of(const request *asked, const alternative *item)
{
    sb_stepping how = stepping_with(asked, item->method);
    how.precision = item->precision;
    return how;
}

static bool is_ranked(const alternative *item)
{
    return item->found.outcome == SEARCH_MET && isfinite(item->cost_ns);
}

/* Each is timed at its own dt, on which the cost of an implicit solve or of walls depends. */
static void time_items(const request *asked, alternative *items, size_t count, double tick, double seconds)
{
    sb_benchmark *all = open_benchmark(asked);
    size_t *owners = keep(count, sizeof *owners);
    for (size_t i = 0; i < count; i++) {
        const search_result *found = &items[i].found;
        const double dt = tick > 0                       ? tick
                          : found->outcome == SEARCH_MET ? found->run.dt
                                                         : asked->trial.truth.duration / found->estimated_steps;
        items[i].ns = NAN;
        if (!(dt > 0))
            continue;
        /* Particles that are solved for, or meet a wall, go one at a time: a few cost the same each, and are timed
         * sooner. */
        const sb_method *method = items[i].method;
        const double plain_evaluations = method->evaluations * ((double)found->run.steps + 1);
        const bool one_by_one =
            method->flags & SB_METHOD_IMPLICIT ||
            (has_walls(asked->trial.world.particles) && found->run.force_evals > 1.2 * plain_evaluations);
        const size_t particles = particle_count(asked);
        owners[all->count] = i;
        add_candidate(asked, all, stepping_of(asked, &items[i]), dt,
                      one_by_one && !asked->options.particles.use ? smaller(particles, FEW_PARTICLES) : particles);
    }
    time_all(asked, all, seconds);
    for (size_t i = 0; i < all->count; i++)
        items[owners[i]].ns = all->items[i].timing.ns;
    sb_benchmark_destroy(all);
}

static void meet_tolerance(request *asked, const advice *plan, alternative *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sb_stepping how = stepping_of(asked, &items[i]);
        show_progress(printable(items[i].method->name), (double)i / (double)count);
        require_run(asked, how.method, sb_find_step(&asked->trial.truth, &how, &plan->goal, &items[i].found));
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
    const sb_stepping how = stepping_of(asked, item);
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
        return (int)(2 * method_index(a->method) + a->precision) - (int)(2 * method_index(b->method) + b->precision);
    if (*(bool *)by_error && a->found.run.error != b->found.run.error)
        return a->found.run.error < b->found.run.error ? -1 : 1;
    return (a->cost_ns > b->cost_ns) - (a->cost_ns < b->cost_ns);
}

advice give_advice(request *asked, search_def goal, double budget_ns, choice_list precisions)
{
    advice plan = {.goal = goal, .budget_ns = budget_ns};
    plan.items = keep(asked->methods.count * precisions.count + 1, sizeof *plan.items);
    const sb_method *euler = find_method("euler");
    const sb_force *force = &asked->trial.world.problem->force;
    size_t euler_place = SIZE_MAX;
    for (size_t i = 0; i < asked->methods.count * precisions.count; i++) {
        const alternative item = {.method = asked->methods.items[i / precisions.count],
                                  .precision = (sb_precision)precisions.items[i % precisions.count]};
        if (item.method == euler && item.precision == SB_F64)
            euler_place = plan.count;
        if (has_precision(item.method->precisions, item.precision) && sb_force_has_precision(force, item.precision))
            plan.items[plan.count++] = item;
    }
    size_t weighed = plan.count;
    if (euler_place == SIZE_MAX) {
        euler_place = weighed;
        plan.items[weighed++] = (alternative){.method = euler};
    }
    plan.particles = particle_count(asked);
    check_memory_for(asked, stepping_of(asked, &plan.items[euler_place]));

    (budget_ns > 0 ? fit_budget : meet_tolerance)(asked, &plan, plan.items, weighed);
    for (alternative *item = plan.items; item < plan.items + weighed; item++)
        item->cost_ns = item->ns * (item->found.outcome == SEARCH_MET ? (double)item->found.run.steps
                                                                      : item->found.estimated_steps);
    plan.euler = plan.items[euler_place];
    bool by_error = budget_ns > 0;
    qsort_r(plan.items, plan.count, sizeof *plan.items, compare_items, &by_error);
    while (plan.ranked < plan.count && is_ranked(&plan.items[plan.ranked]))
        plan.ranked++;
    return plan;
}

static void draw_curve(request *asked, figure *plot, const alternative *item)
{
    enum { MOST_STEPS = 1 << 18 };
    const sb_stepping how = stepping_of(asked, item);
    const bool met = item->found.outcome == SEARCH_MET;
    const double steps =
        met ? asked->trial.truth.duration / item->found.run.dt : fmin(item->found.estimated_steps, MOST_STEPS / 4.0);
    series *line =
        add_series(plot, text_of("%s, %s", item->method->name, choice_name(PRECISIONS, (int)item->precision)),
                   (int)method_index(item->method), STROKE_MARKED_LINE);
    line->variant = (int)item->precision;
    for (int doublings = met && item->method->order > 2 ? -3 : -10; doublings <= 2; doublings++) {
        const double count = ldexp(steps, doublings);
        if (count < 1 || (count > MOST_STEPS && doublings != 0))
            continue;
        const measurement run = measure_error(asked, &how, asked->trial.truth.duration / count);
        if (run.error < run.size)
            add_point(line, item->ns * (double)run.steps, run.error);
    }
}

figure advice_figure(request *asked, const advice *plan)
{
    enum { LEADERS = 7 };
    figure plot = {.title = text_of("%s: work against precision", asked->label),
                   .x = {"cost of the whole run, ns per particle", true},
                   .y = {"largest error", true}};
    bool *drawn = keep(known_methods().count + file_methods().count, sizeof *drawn);
    for (size_t i = 0; i <= plan->count; i++) {
        const alternative *item = i < plan->count ? &plan->items[i] : &plan->euler;
        if (isfinite(item->cost_ns) && !drawn[method_index(item->method)] &&
            (plot.series_count < LEADERS || i == plan->count)) {
            drawn[method_index(item->method)] = true;
            draw_curve(asked, &plot, item);
        }
    }
    if (plan->budget_ns > 0)
        add_landmark(&plot, (landmark){"budget", false,
                                       plan->budget_ns / (double)plan->particles * asked->trial.truth.duration /
                                           plan->goal.tick});
    else
        add_landmark(&plot, (landmark){"tolerance", true, plan->goal.tolerance});
    return plot;
}
