#include "cli/report/contents.h"

#include "cli/base/memory.h"

/* Without --dt, the longest step at which every method still follows the motion, so that their paths can be told apart.
 */
static double telling_dt(const request *asked, order_studies all)
{
    double dt = ladder_span(&asked->trial.truth) / 16;
    for (const order_study *each = all.items; each < all.items + all.count; each++) {
        const measurement *run = each->steps.rungs;
        while (run < each->steps.rungs + each->steps.count && !(run->error <= run->extent / 2))
            run++;
        if (run < each->steps.rungs + each->steps.count)
            dt = fmin(dt, run->dt);
    }
    return dt;
}

static const linear_modes *modes_at_start(const scene *world)
{
    linear_modes *modes = keep(1, sizeof *modes);
    if (state_size(world->shape) * group_size(world) > MAX_LINEARISED)
        return NULL;
    const sb_status status = sb_find_modes(world, modes);
    if (status == SB_NO_MEMORY)
        require(status);
    return status == SB_OK && modes->count > 0 ? modes : NULL;
}

report_contents measure_contents(request *asked)
{
    const options *all = &asked->options;
    report_contents facts = {.asked = asked, .methods = begin_order_studies(asked), .timed = open_benchmark(asked)};
    measure_orders(asked, facts.methods, (numbers){0});
    facts.dt = asked->has_own_dts ? asked->dts.items[0] : telling_dt(asked, facts.methods);
    facts.runs = keep(facts.methods.count, sizeof *facts.runs);
    double extent = 0;
    for (size_t i = 0; i < facts.methods.count; i++) {
        const order_study *each = &facts.methods.items[i];
        facts.runs[i] = measure_one_run(asked, each, facts.dt);
        add_candidate(asked, facts.timed, stepping_with(asked, each->method), facts.dt, particle_count(asked));
        extent = fmax(extent, each->steps.rungs[each->steps.count - 1].extent);
    }
    time_all(asked, facts.timed, 1);

    /* About a ten-thousandth of the motion, or a hundredth in f32. */
    const double tolerance = pow(10, round(log10(extent > 0 ? extent : 1)) - (asked->how.precision == SB_F64 ? 4 : 2));
    const search_def goal = {all->tolerance.use ? all->tolerance.value : tolerance, 0, (uint64_t)all->max_steps.value};
    facts.plan = give_advice(asked, (advice_def){goal, .precisions = all->precision});
    facts.work = measure_work(asked, &facts.plan, false);
    facts.gain = find_adaptive_gain(asked, facts.methods, &facts.plan);
    facts.regions = work_out_theories(asked->methods);
    facts.modes = modes_at_start(&asked->trial.world);
    facts.region_plot = region_figure(facts.regions, facts.modes, (numbers){&facts.dt, 1});
    return facts;
}

typedef struct extremes {
    const char *least_name, *most_name;
    double least, most;
} extremes;

static void consider(extremes *so_far, const char *name, double value)
{
    if (!isnan(value) && (!so_far->least_name || value < so_far->least)) {
        so_far->least_name = name;
        so_far->least = value;
    }
    if (!isnan(value) && (!so_far->most_name || value > so_far->most)) {
        so_far->most_name = name;
        so_far->most = value;
    }
}

static const char *contrast(extremes found, double dt, const char *from)
{
    if (!found.least_name)
        return text_of("At dt = %.3g no method finishes the run.", dt);
    if (isinf(found.least))
        return text_of("At dt = %.3g every method blows up.", dt);
    const char *best = text_of("At dt = %.3g, %s stays within %.2g of %s", dt, found.least_name, found.least, from);
    if (found.least_name == found.most_name)
        return text_of("%s.", best);
    return text_of("%s, while %s %s.", best, found.most_name,
                   isinf(found.most) ? "blows up" : text_of("is off by up to %.2g", found.most));
}

const char *trajectory_caption(const report_contents *facts)
{
    extremes errors = {0};
    for (size_t i = 0; i < facts->methods.count; i++)
        consider(&errors, facts->methods.items[i].name, facts->runs[i].error);
    return text_of("The grey band is the true path. %s", contrast(errors, facts->dt, "it"));
}

const char *energy_caption(const report_contents *facts)
{
    extremes errors = {0};
    for (size_t i = 0; i < facts->methods.count; i++)
        consider(&errors, facts->methods.items[i].name, facts->runs[i].invariant_errors[0]);
    if (facts->asked->trial.world.model)
        return text_of(
            "The grey band is the value on the true motion. %s",
            contrast(errors, facts->dt, text_of("the true %s", invariant_name(&facts->asked->trial.world, 0))));
    return text_of("A line above the grey band has gained energy that the true motion never had. %s",
                   contrast(errors, facts->dt, "the true energy"));
}

const char *convergence_caption(const report_contents *facts)
{
    extremes orders = {0};
    words exact = {0};
    words others = {0};
    for (const order_study *each = facts->methods.items; each < facts->methods.items + facts->methods.count; each++) {
        consider(&orders, each->name, each->steps.fit.order);
        if (each->steps.fit.verdict == SB_EXACT)
            APPEND(exact.items, exact.count, each->name);
        else if (each->steps.fit.verdict != SB_CONVERGES)
            APPEND(others.items, others.count,
                   text_of("%s (%s)", each->name, sb_verdict_name(each->steps.fit.verdict)));
    }
    const char *caption = "The slope of a line is the method's order.";
    if (orders.most_name)
        caption =
            text_of("%s Halving dt divides the error of %s by %.1f%s.", caption, orders.most_name, exp2(orders.most),
                    orders.most - orders.least > 0.5
                        ? text_of(", and that of %s by only %.1f", orders.least_name, exp2(orders.least))
                        : "");
    if (exact.count > 0)
        caption = text_of("%s Exact here, but for round-off: %s.", caption, join(exact, ", "));
    return others.count > 0 ? text_of("%s No order was found for %s.", caption, join(others, ", ")) : caption;
}

const char *stability_caption(const report_contents *facts)
{
    const char *caption = "A motion that goes as exp(λt), and does not grow, is stepped stably if h·λ lies in the "
                          "method's region.";
    if (facts->modes)
        caption = text_of("%s The circles mark those of this problem at its start, for dt = %.3g.", caption, facts->dt);
    const words others = facts->regions.left_out;
    return others.count > 0 ? text_of("%s Not drawn, for want of a tableau: %s.", caption, join(others, ", "))
                            : caption;
}

const char *cost_caption(const report_contents *facts)
{
    extremes costs = {0};
    for (const candidate *entry = facts->timed->items; entry < facts->timed->items + facts->timed->count; entry++)
        consider(&costs, entry->how.method->name, entry->timing.ns);
    if (!costs.least_name)
        return "No method could be timed.";
    const char *cheapest =
        text_of("A step of %s takes %s for each particle", costs.least_name, duration_text(costs.least));
    if (costs.most < 1.15 * costs.least)
        return text_of("%s%s.", cheapest, facts->timed->count > 1 ? ", and the others take about the same" : "");
    return text_of("%s, and one of %s %s times as long.", cheapest, costs.most_name,
                   factor_text(costs.most / costs.least));
}

const char *work_caption(const report_contents *facts)
{
    const advice *plan = &facts->plan;
    const char *how = "Each line is one method at ever shorter steps; lower and further left is better.";
    if (facts->work.undrawn.count > 0)
        how = text_of("%s %s", how, undrawn_text(&facts->work));
    if (plan->ranked == 0)
        return text_of("%s None reaches the tolerance of %g.", how, plan->goal.tolerance);
    return text_of("%s %s crosses the tolerance of %g first, after %llu step%s.", how, plan->items->method->name,
                   plan->goal.tolerance, (unsigned long long)plan->items->found.run.steps,
                   plan->items->found.run.steps == 1 ? "" : "s");
}
