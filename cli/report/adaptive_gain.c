#include "cli/report/adaptive_gain.h"

#include "cli/base/memory.h"
#include "cli/base/numbers.h"

/* Particle-steps in one run, which is well under a second. */
static const double MOST_WORK = 1e5;

/* An implicit step solves a matrix of this many rows, times its stages, in about a millisecond. */
enum { MOST_IMPLICIT = 60 };

/* Tightens the tolerance until the error is well below the aim, so that the line crosses it. */
static order_study climb(request *asked, const char *name, double aim)
{
    const sb_method *method = sb_method_find(name);
    order_study each = {.name = method->name, .method = method, .style = (int)method_index(method)};
    for (int power = 2; pow(10, -power) >= 10 * sb_least_rtol(asked->how.precision); power++) {
        sb_stepping how = stepping_with(asked, method);
        how.rtol = how.atol = strtod(text_of("1e-%d", power), NULL);
        how.max_steps = (uint64_t)(MOST_WORK / (double)scene_weight(&asked->trial.world)) + 100;
        const measurement run = measure_error(asked, &how, 0);
        if (run.status == SB_OK)
            APPEND(each.adaptive, each.adaptive_count, run);
        if (run.status == SB_OK ? run.error < aim / 1000 : run.status != SB_STEP_VANISHED)
            break;
    }
    return each;
}

/* The loosest run from which all the tighter ones meet the aim too, so that it does not by luck. NULL for none. */
static const measurement *cheapest_within(const order_study *each, double aim)
{
    size_t first = each->adaptive_count;
    while (first > 0 && each->adaptive[first - 1].error <= aim)
        first--;
    return first < each->adaptive_count ? &each->adaptive[first] : NULL;
}

static void consider_fixed(adaptive_gain *gain, const char *name, double evaluations)
{
    if (evaluations < gain->fixed_evaluations) {
        gain->fixed_name = name;
        gain->fixed_evaluations = evaluations;
    }
}

/* Where the ladder's line crosses the aim for the last time; infinite if it ends above. */
static double evaluations_on_ladder(const ladder *steps, double aim)
{
    size_t first = steps->count;
    while (first > 0 && steps->rungs[first - 1].error <= aim)
        first--;
    if (first == steps->count)
        return HUGE_VAL;
    const measurement *fine = &steps->rungs[first];
    if (first == 0 || !isfinite(fine[-1].error) || fine->error == 0)
        return fine->force_evals;
    const double share = log(aim / fine->error) / log(fine[-1].error / fine->error);
    return fine->force_evals * pow(fine[-1].force_evals / fine->force_evals, share);
}

static bool helps(const adaptive_gain *gain)
{
    return gain->name && 2 * gain->run.force_evals < gain->fixed_evaluations;
}

static void add_adaptive(request *asked, adaptive_gain *gain, const char *name)
{
    APPEND(gain->methods.items, gain->methods.count, climb(asked, name, gain->tolerance));
    const order_study *each = &gain->methods.items[gain->methods.count - 1];
    const measurement *run = cheapest_within(each, gain->tolerance);
    if (run && (!gain->name || run->force_evals < gain->run.force_evals)) {
        gain->name = each->name;
        gain->run = *run;
    }
}

adaptive_gain find_adaptive_gain(request *asked, order_studies own, const advice *plan)
{
    const scene *world = &asked->trial.world;
    adaptive_gain gain = {.tolerance = plan->goal.tolerance, .fixed_evaluations = HUGE_VAL};
    /* These imitate a game, whose steps are not its own to choose. */
    if (asked->how.snap > 0 || asked->how.frames ||
        (asked->how.impact != SB_IMPACT_LOCATE && has_walls(world->particles)))
        return gain;
    for (const alternative *item = plan->items; item < plan->items + plan->ranked; item++)
        if (item->found.run.rtol == 0)
            consider_fixed(&gain, item->method->name, item->found.run.force_evals);
    for (size_t i = 0; i < own.count; i++)
        APPEND(gain.methods.items, gain.methods.count, own.items[i]);

    add_adaptive(asked, &gain, "dopri5");
    add_adaptive(asked, &gain, "dop853");
    /* An explicit method that needs so many steps may have met stiffness. */
    if ((!gain.name || gain.run.steps > 1000) && state_size(world->shape) * group_size(world) <= MOST_IMPLICIT)
        add_adaptive(asked, &gain, "radau5");

    gain.added = (order_studies){gain.methods.items + own.count, gain.methods.count - own.count};

    /* The gain must come from the choice of steps, and not from a higher order than the report's methods have. */
    for (order_study *each = gain.added.items; each < gain.added.items + gain.added.count; each++) {
        if (!helps(&gain) || each->name != gain.name || each->method->flags & SB_METHOD_IMPLICIT)
            continue;
        each->takes_fixed_steps = true;
        measure_orders(asked, (order_studies){each, 1}, (numbers){0});
        consider_fixed(&gain, each->name, evaluations_on_ladder(&each->steps, gain.tolerance));
    }
    return helps(&gain) ? gain : (adaptive_gain){0};
}

figure adaptive_gain_figure(const request *asked, const adaptive_gain *gain)
{
    figure plot = tolerance_figure(asked, gain->methods);
    add_landmark(&plot, (landmark){"tolerance", true, gain->tolerance});
    return plot;
}

const char *adaptive_gain_caption(const adaptive_gain *gain)
{
    const char *adaptive =
        text_of("An adaptive method chooses each step's length itself. %s at rtol = %g keeps the error "
                "below %g with %.0f evaluations of the force",
                gain->name, gain->run.rtol, gain->tolerance, gain->run.force_evals);
    if (!gain->fixed_name)
        return text_of("%s, which no fixed step here does.", adaptive);
    return text_of("%s. The best fixed step, that of %s, needs about %s times as many.", adaptive, gain->fixed_name,
                   factor_text(gain->fixed_evaluations / gain->run.force_evals));
}
