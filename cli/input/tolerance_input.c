#include "cli/input/tolerance_input.h"

#include "cli/base/memory.h"
#include "integrators/internal/names.h"

/* Past these powers of ten, every method's error is round-off. */
enum { LOOSEST_POWER = 3, TIGHTEST_POWER = 14 };

static bool is_typed(const given *use)
{
    return use && !use->file;
}

static numbers automatic_tolerances(sb_precision precision)
{
    numbers rtols = {0};
    for (int power = LOOSEST_POWER; power <= TIGHTEST_POWER; power++) {
        const double rtol = strtod(text_of("1e-%d", power), NULL);
        if (rtol >= sb_least_rtol(precision))
            APPEND(rtols.items, rtols.count, rtol);
    }
    return rtols;
}

static void require_reachable(const request *asked, sb_precision precision)
{
    for (size_t i = 0; i < asked->rtols.count; i++)
        if (asked->rtols.items[i] < sb_least_rtol(precision))
            refuse_option(asked->options.rtol.use,
                          "%g cannot be met in %s, where rounding alone is larger; the least is %.1e%s",
                          asked->rtols.items[i], choice_name(PRECISIONS, (int)precision), sb_least_rtol(precision),
                          precision == SB_F32 ? ". Or use --precision f64." : "");
}

const given *adaptive_conflict(const request *asked)
{
    const options *all = &asked->options;
    const bool corrects_walls = asked->how.impact != SB_IMPACT_LOCATE && has_walls(asked->trial.world.particles);
    return all->snap.use ? all->snap.use : corrects_walls ? all->impact.use : NULL;
}

static void refuse_conflict(const request *asked, const char *option_name)
{
    const given *conflict = adaptive_conflict(asked);
    if (conflict && conflict == asked->options.snap.use)
        refuse_option(conflict, "rounding the positions would defeat the error control of %s", option_name);
    if (conflict)
        refuse_option(conflict, "only locate keeps the tolerance of %s", option_name);
}

static void refuse_conflicts(const request *asked)
{
    const options *all = &asked->options;
    const scene *world = &asked->trial.world;
    refuse_conflict(asked, "--rtol");
    if (is_typed(all->frames.use) && !asked->has_fixed_steps)
        refuse_option(all->frames.use,
                      "under --rtol the method chooses its steps; give --dt too, for rows of both kinds");
    if (is_typed(all->steps.use) && !all->dt.use)
        refuse_option(all->steps.use, "under --rtol the method chooses its steps; give --t-end, or --max-steps");
    for (size_t k = 0; k < state_size(world->shape) + invariant_count(world); k++) {
        const size_t places = state_size(world->shape);
        const char *name = k < places ? world->state_names[k] : invariant_name(world, k - places);
        if (all->command_bit == IN_RUN && list_has_word("rtol rejected", name))
            refuse_option(all->rtol.use, "the model's '%s' would repeat a column of the results; choose another name",
                          name);
    }
}

/* Where the command line gives one of dt and rtol, and a scenario the other, the command line's stands alone. */
void read_tolerances(request *asked)
{
    const options *all = &asked->options;
    const bool checks_order = all->command_bit == IN_CHECK && !all->baseline.use;
    if (checks_order && is_typed(all->rtol.use))
        refuse_option(all->rtol.use,
                      "adaptive steps have no order to check; give --baseline FILE, to pin their error and work");
    const bool adapts = all->rtol.use && !checks_order && (is_typed(all->rtol.use) || !is_typed(all->dt.use));
    asked->has_fixed_steps = !adapts || (all->dt.use && (is_typed(all->dt.use) || !is_typed(all->rtol.use)));
    if (!adapts && is_typed(all->atol.use) && option_named("rtol")->commands & all->command_bit)
        refuse_option(all->atol.use, "it is for adaptive steps, so give --rtol too");
    if (!adapts && is_typed(all->max_steps.use) && !all->baseline.use &&
        option_named("rtol")->commands & all->command_bit)
        refuse_option(all->max_steps.use, "here it is for adaptive steps, so give --rtol too");
    if (!adapts && is_typed(all->sample.use))
        refuse_option(all->sample.use, "it is for adaptive steps, so give --rtol too; with fixed ones, use --every");
    if (!adapts)
        return;
    sb_precision roughest = SB_F64;
    for (size_t i = 0; i < all->precision.count; i++)
        roughest = all->precision.items[i] == SB_F32 ? SB_F32 : roughest;
    asked->rtols = all->rtol.values.count > 0 ? all->rtol.values : automatic_tolerances(roughest);
    require_reachable(asked, roughest);
    refuse_conflicts(asked);
    if (all->sample.use)
        schedule_on(asked, NULL, all->sample.value);
}

methods default_adaptive_methods(const request_def *def)
{
    const words names = split(def->default_methods == METHODS_RK4 ? "dopri5" : "bs3 dopri5 tsit5 dop853", ' ');
    methods chosen = {0};
    for (size_t i = 0; i < names.count; i++)
        APPEND(chosen.items, chosen.count, sb_method_find(names.items[i]));
    return chosen;
}

static bool adapts(const sb_method *method)
{
    return method != &reference_method && sb_method_adapts(method);
}

static const char ADAPTIVE_METHODS[] =
    "bs3, dopri5, tsit5, dop853, radau5, GSL's steppers and a tableau with second weights";

void require_adaptive_steps(const request *asked, const given *wanted_by)
{
    refuse_conflict(asked, "--adaptive");
    for (size_t i = 0; i < asked->methods.count; i++)
        if (adapts(asked->methods.items[i]))
            return;
    refuse_option(wanted_by, "none of these methods has an estimate of its error; %s have", ADAPTIVE_METHODS);
}

bool keeps_method(const request *asked, const sb_method *method, const given *named_by)
{
    if (asked->has_fixed_steps || method == &reference_method || adapts(method))
        return true;
    /* A scenario's rtol gives way to a method that the user asks for. */
    if (!is_typed(asked->options.rtol.use) && is_typed(named_by))
        return true;
    if (named_by && (is_typed(named_by) || !is_typed(asked->options.rtol.use)))
        refuse_option(named_by,
                      "%s has no estimate of its error, so it cannot take --rtol; %s can. Give --dt too, for rows of "
                      "both kinds.",
                      method->name, ADAPTIVE_METHODS);
    return false;
}

void require_adaptive_method(request *asked)
{
    bool any = asked->options.exec.use != NULL;
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        any |= adapts(method) || (method == &reference_method && !asked->has_fixed_steps);
        asked->has_fixed_steps |= !adapts(method) && method != &reference_method;
    }
    if (asked->rtols.count > 0 && !any && is_typed(asked->options.rtol.use))
        refuse_option(asked->options.rtol.use, "%s has no estimate of its error, so it cannot take a tolerance; %s can",
                      asked->methods.items[0]->name, ADAPTIVE_METHODS);
    if (!any)
        asked->rtols = (numbers){0};
}

numbers tolerances_of(const request *asked, const sb_method *method)
{
    return adapts(method) ? asked->rtols : (numbers){0};
}

sb_stepping stepping_within(const request *asked, const sb_method *method, double rtol)
{
    sb_stepping how = stepping_with(asked, method);
    how.rtol = rtol;
    how.atol = atol_for(asked, rtol);
    how.max_steps = (uint64_t)asked->options.max_steps.value;
    return how;
}

const char *pace_text(double dt, double rtol)
{
    return rtol > 0 ? text_of("rtol = %g", rtol) : text_of("dt = %g", dt);
}

const char *adaptive_failure_text(const adaptive_outcome *outcome)
{
    const char *cause = sb_status_text(outcome->failure);
    if (outcome->failure == SB_STEP_VANISHED)
        cause = "its step has shrunk to nothing. Most likely the motion blows up there or meets a singularity, or the "
                "force is not a number; otherwise the tolerance is too tight for the precision.";
    else if (outcome->failure == SB_STIFF)
        cause = "the problem is stiff, so that stability keeps the steps too short to finish within --max-steps. Use "
                "--method radau5.";
    else if (outcome->failure == SB_TOO_MANY_STEPS)
        cause = "it has spent its --max-steps. The run is very long for this tolerance, or the force jumps again and "
                "again, or the problem is stiff, which radau5 is for.";
    const char *whose = outcome->failures > 1
                            ? text_of(" (particle %zu, the first of %zu)", outcome->failed_particle, outcome->failures)
                        : outcome->failed_particle > 0 ? text_of(" (particle %zu)", outcome->failed_particle)
                                                       : "";
    return text_of("cannot go on at t = %.9g%s: %s", outcome->failed_at, whose, cause);
}
