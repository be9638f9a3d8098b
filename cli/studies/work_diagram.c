/* Error against the cost of the whole run, for the methods of an advice. */
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/advice.h"
#include "integrators/internal/arrays.h"

enum { LEADERS = 7, MOST_STEPS = 1 << 18 };

static void keep_point(work_diagram *diagram, const alternative *item, measurement run)
{
    if (run.error < run.size && run.error > 0)
        APPEND(diagram->points, diagram->count, ((work_point){*item, run}));
}

static void measure_fixed(request *asked, work_diagram *diagram, const alternative *item)
{
    const sb_stepping how = advised_stepping(asked, item);
    const bool met = item->found.outcome == SEARCH_MET;
    const double steps =
        met ? asked->trial.truth.duration / item->found.run.dt : fmin(item->found.estimated_steps, MOST_STEPS / 4.0);
    for (int doublings = met && item->method->order > 2 ? -3 : -10; doublings <= 2; doublings++) {
        const double count = ldexp(steps, doublings);
        if (count >= 1 && (count <= MOST_STEPS || doublings == 0))
            keep_point(diagram, item, measure_error(asked, &how, asked->trial.truth.duration / count));
    }
}

static void measure_adaptive(request *asked, work_diagram *diagram, const alternative *item)
{
    for (int decades = 4; decades >= -2; decades--) {
        alternative other = *item;
        other.found.run.rtol *= pow(10, decades);
        const sb_stepping how = advised_stepping(asked, &other);
        if (how.rtol <= 0.1 && how.rtol >= sb_least_rtol(how.precision))
            keep_point(diagram, item, measure_error(asked, &how, 0));
    }
}

static bool has_line(const work_diagram *diagram, const alternative *item, bool of_either_kind)
{
    for (size_t i = 0; i < diagram->count; i++) {
        const alternative *drawn = &diagram->points[i].item;
        if (drawn->method == item->method && (of_either_kind || drawn->adapts == item->adapts))
            return true;
    }
    return false;
}

/* Returns whether it has added a line. */
static bool measure_line(request *asked, work_diagram *diagram, const alternative *item)
{
    const size_t before = diagram->count;
    if (item->ns > 0 && !has_line(diagram, item, false) && (!item->adapts || item->found.outcome == SEARCH_MET))
        (item->adapts ? measure_adaptive : measure_fixed)(asked, diagram, item);
    return diagram->count > before;
}

work_diagram measure_work(request *asked, const advice *plan, bool only_leaders)
{
    work_diagram diagram = {0};
    size_t lines = 0;
    for (size_t i = 0; i < plan->count && (!only_leaders || lines < LEADERS); i++) {
        show_progress("the figure", (double)i / (double)plan->count);
        lines += measure_line(asked, &diagram, &plan->items[i]);
    }
    measure_line(asked, &diagram, &plan->euler);
    for (size_t i = 0; i < asked->methods.count && !only_leaders; i++)
        if (!has_line(&diagram, &(alternative){.method = asked->methods.items[i]}, true))
            APPEND(diagram.undrawn.items, diagram.undrawn.count, asked->methods.items[i]->name);
    return diagram;
}

const char *undrawn_text(const work_diagram *diagram)
{
    return text_of(
        "Not drawn, since the error is zero, or is larger than the motion, at every step that was tried: %s.",
        join(diagram->undrawn, ", "));
}

static double cost_of(const work_point *at)
{
    return at->item.ns * mean_steps(&at->run);
}

figure work_figure(const request *asked, const advice *plan, const work_diagram *diagram)
{
    figure plot = {.title = text_of("%s: work against precision", asked->label),
                   .x = {"cost of the whole run, ns per particle", true},
                   .y = {"largest error", true}};
    series *line = NULL;
    for (size_t i = 0; i < diagram->count; i++) {
        const work_point *at = &diagram->points[i];
        const alternative *item = &at->item;
        if (!line || item->method != at[-1].item.method || item->adapts != at[-1].item.adapts) {
            const char *title = text_of("%s, %s%s", item->method->name, choice_name(PRECISIONS, (int)item->precision),
                                        item->adapts ? ", adaptive" : "");
            line = add_series(&plot, title, (int)method_index(item->method), STROKE_MARKED_LINE);
            line->variant = plan->adaptive ? !item->adapts : (int)item->precision;
        }
        add_point(line, cost_of(at), at->run.error);
    }
    if (plan->budget_ns > 0)
        add_landmark(&plot, (landmark){"budget", false,
                                       plan->budget_ns / (double)plan->particles * asked->trial.truth.duration /
                                           plan->goal.tick});
    else
        add_landmark(&plot, (landmark){"tolerance", true, plan->goal.tolerance});
    return plot;
}

void write_work(FILE *out, const work_diagram *diagram)
{
    static const column columns[] = {{"method", TEXT}, {"precision", TEXT}, {"dt", 4},
                                     {"steps", WHOLE}, {"cost_ns", 3},      {"error", 3}};
    table rows = open_table(out, FORMAT_CSV, columns, COUNT_OF(columns));
    for (size_t i = 0; i < diagram->count; i++) {
        const work_point *at = &diagram->points[i];
        put_text(&rows, at->item.method->name);
        put_text(&rows, choice_name(PRECISIONS, (int)at->item.precision));
        put_number(&rows, at->run.dt);
        put_number(&rows, mean_steps(&at->run));
        put_number(&rows, cost_of(at));
        put_number(&rows, at->run.error);
    }
    close_table(&rows);
}
