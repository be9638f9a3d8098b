/* The advice in words and rows. */
#include "cli/base/memory.h"
#include "cli/studies/advice.h"
#include "cli/studies/cost.h"
#include "integrators/internal/arrays.h"

static const char *precision_of(const alternative *item)
{
    return choice_name(PRECISIONS, (int)item->precision);
}

static double substeps_of(const advice *plan, const alternative *item)
{
    return plan->goal.tick > 0 ? round(plan->goal.tick / item->found.run.dt) : (double)NAN;
}

static double tick_ns(const advice *plan, const alternative *item)
{
    return item->ns * substeps_of(plan, item) * (double)plan->particles;
}

static const char *against_euler(const advice *plan)
{
    const alternative *best = plan->items;
    const alternative *euler = &plan->euler;
    const bool met = euler->found.outcome == SEARCH_MET;
    if (best->method == euler->method)
        return "nothing here does better than Euler";
    if (plan->budget_ns > 0 && !met)
        return "Euler in f64 does not fit, or blows up";
    if (plan->budget_ns > 0 && !(best->found.run.error > 0))
        return text_of("Euler's error in that time is %.2g", euler->found.run.error);
    if (euler->found.outcome == SEARCH_OUTCLASSED && !isfinite(euler->cost_ns))
        return "Euler is too slow to follow to the end";
    if (plan->budget_ns == 0 && !isfinite(euler->cost_ns))
        return euler->found.outcome == SEARCH_TOO_MANY_STEPS ? "Euler does not get there within --max-steps"
                                                             : "Euler does not get there at all";
    const bool by_error = plan->budget_ns > 0;
    const double factor = by_error ? euler->found.run.error / best->found.run.error : euler->cost_ns / best->cost_ns;
    if (fabs(log(factor)) < 0.1)
        return "about the same as Euler";
    return text_of("%s%s times %s than Euler", met ? "" : "an estimated ", factor_text(fmax(factor, 1 / factor)),
                   by_error ? (factor > 1 ? "closer" : "farther off") : (factor > 1 ? "cheaper" : "dearer"));
}

const char *advice_sentence(const advice *plan)
{
    if (plan->ranked == 0 && plan->budget_ns > 0)
        return text_of("No method fits one stable step of %zu particles into the budget of %s.", plan->particles,
                       duration_text(plan->budget_ns));
    if (plan->ranked == 0)
        return text_of("No method meets the tolerance of %g.", plan->goal.tolerance);
    const alternative *best = plan->items;
    const char *opening = text_of("Use %s in %s", best->method->name, precision_of(best));
    if (plan->goal.tick == 0 && best->found.is_exact)
        return text_of("%s at any step that suits you: it is exact here, but for round-off.", opening);
    if (plan->goal.tick == 0)
        return text_of("%s with %s: its error is %.2g, and the run costs %s a particle, %s%s.", opening,
                       best->adapts ? text_of("adaptive steps at rtol = %g%s", best->found.run.rtol,
                                              isnan(plan->goal.atol) ? "" : text_of(" and atol = %g", plan->goal.atol))
                                    : text_of("dt = %.4g", best->found.run.dt),
                       best->found.run.error, duration_text(best->cost_ns),
                       isfinite(plan->euler.cost_ns) && best->method != plan->euler.method ? "" : "and ",
                       against_euler(plan));
    const double substeps = substeps_of(plan, best);
    return text_of("%s with %.0f sub-step%s a tick: its error is %.2g, and a tick of %zu particles costs %s; %s.",
                   opening, substeps, substeps == 1 ? "" : "s", best->found.run.error, plan->particles,
                   duration_text(tick_ns(plan, best)), against_euler(plan));
}

/* What is known of the cost of an item that is left out; or "". */
static const char *detail_of(const advice *plan, const alternative *item)
{
    if (plan->budget_ns > 0 && isfinite(item->ns) && isnan(item->found.run.error))
        return text_of(" (%s)", duration_text(item->ns * (double)plan->particles));
    if (isfinite(item->cost_ns) && item->found.outcome != SEARCH_OUTCLASSED)
        return text_of(" (estimate: %s steps, %s)", factor_text(item->found.estimated_steps),
                       duration_text(item->cost_ns));
    return "";
}

/* Whether two items differ only in their precision, so that one name does for both. */
static bool is_alike(const advice *plan, const alternative *a, const alternative *b)
{
    return a->method == b->method && a->adapts == b->adapts && a->found.outcome == b->found.outcome &&
           !*detail_of(plan, a) && !*detail_of(plan, b);
}

static const char *exclusion_of(const advice *plan, const alternative *item, bool with_precision)
{
    return text_of("%s%s%s%s", item->adapts ? "adaptive " : "", item->method->name,
                   with_precision ? text_of(" %s", precision_of(item)) : "", detail_of(plan, item));
}

words advice_exclusions(const advice *plan)
{
    const char *const reasons[] = {
        [SEARCH_MET] = "Met the goal, but could not be timed",
        [SEARCH_TOO_MANY_STEPS] = plan->budget_ns > 0
                                      ? "One step is over the budget, or no step that fits has a result"
                                      : text_of("Would need more than --max-steps, %.0f", (double)plan->goal.max_steps),
        [SEARCH_ROUND_OFF] = "Round-off takes over first",
        [SEARCH_BELOW_REFERENCE] = "The reference is not certain enough to tell",
        [SEARCH_OUTCLASSED] = "Too slow to win, and so dropped (--method all keeps them)",
    };
    words sentences = {0};
    for (size_t outcome = 0; outcome < COUNT_OF(reasons); outcome++) {
        words names = {0};
        const alternative *end = plan->items + plan->count;
        for (const alternative *item = plan->items + plan->ranked; item < end; item++) {
            if (item->found.outcome != outcome)
                continue;
            const bool is_pair = item + 1 < end && is_alike(plan, item, item + 1);
            APPEND(names.items, names.count, exclusion_of(plan, item, !is_pair));
            item += is_pair;
        }
        if (names.count > 0)
            APPEND(sentences.items, sentences.count, text_of("%s: %s.", reasons[outcome], join(names, ", ")));
    }
    return sentences;
}

void write_advice(FILE *out, table_format format, const request *asked, const advice *plan, const char *hint)
{
    const unsigned per_tick = plan->goal.tick > 0 ? 0 : COLUMN_OFF;
    const column columns[] = {
        {"method", TEXT},
        {"precision", TEXT},
        {"dt", 4, COLUMN_DATA_ONLY},
        {"step", 4, COLUMN_PEOPLE_ONLY, "dt"},
        {"rtol", 4, plan->adaptive ? 0 : COLUMN_OFF},
        {"substeps", WHOLE, per_tick},
        {"steps", WHOLE},
        {"rejected", WHOLE, plan->adaptive ? COLUMN_DATA_ONLY : COLUMN_OFF},
        {"error", 3},
        {"cost_ns", 3, COLUMN_DATA_ONLY},
        {"cost", 3, per_tick == COLUMN_OFF ? COLUMN_PEOPLE_ONLY : COLUMN_OFF, "cost a particle"},
        {"ns_per_particle_step", 3, .heading = "ns/step"},
        {"tick_ns", 3, per_tick | COLUMN_DATA_ONLY},
        {"tick", 3, per_tick | COLUMN_PEOPLE_ONLY, "cost a tick"},
        {"exact", TEXT, COLUMN_DATA_ONLY},
    };
    table rows = open_table(out, format, columns, COUNT_OF(columns));
    put_paragraph(&rows, "%s", advice_sentence(plan));
    if (hint)
        put_paragraph(&rows, "%s", hint);
    put_fact(&rows, "advice", advice_sentence(plan));
    put_machine(&rows, asked);
    put_request(&rows, asked);
    for (const alternative *item = plan->items; item < plan->items + plan->ranked; item++) {
        put_text(&rows, item->method->name);
        put_text(&rows, precision_of(item));
        put_number(&rows, item->found.run.dt);
        if (item->found.is_exact && plan->goal.tick == 0)
            put_text(&rows, "any");
        else
            put_number(&rows, item->found.run.dt);
        put_number(&rows, item->adapts ? item->found.run.rtol : (double)NAN);
        put_number(&rows, substeps_of(plan, item));
        put_number(&rows, mean_steps(&item->found.run));
        put_number(&rows, item->adapts ? item->found.run.adaptive.rejected : (double)NAN);
        put_number(&rows, item->found.run.error);
        put_number(&rows, item->cost_ns);
        put_text(&rows, duration_text(item->cost_ns));
        put_number(&rows, item->ns);
        put_number(&rows, tick_ns(plan, item));
        put_text(&rows, duration_text(tick_ns(plan, item)));
        put_text(&rows, item->found.is_exact ? "yes" : "no");
    }
    close_table(&rows);
    const words exclusions = advice_exclusions(plan);
    for (size_t i = 0; i < exclusions.count; i++)
        put_paragraph(&rows, "%s", exclusions.items[i]);
}
