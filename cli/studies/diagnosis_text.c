#include "analysis/internal/vectors.h"
#include "cli/base/memory.h"
#include "cli/studies/diagnosis_report.h"

words matching_names(const diagnosis *known)
{
    words names = {0};
    for (size_t i = 0; i < known->asked->methods.count; i++)
        if (known->found.matches[i])
            APPEND(names.items, names.count, known->asked->methods.items[i]->name);
    return names;
}

static const char *hypothesis_name(const diagnosis *known, const hypothesis *tried)
{
    const bool in_f32 = tried->how.precision == SB_F32 && known->found.f32_is_proven;
    return text_of("%s%s", tried->how.method->name, in_f32 ? " in f32" : "");
}

static const char *precision_text(const identification *found)
{
    if (!precision_is_unknown(found))
        return "";
    return " The file strays from it by a little more than its digits allow: either a parameter given here is rounded, "
           "or the program uses f32. To tell which, give the parameters with all their digits, or print more.";
}

static const char *match_text(const diagnosis *known)
{
    const identification *found = &known->found;
    const char *name = hypothesis_name(known, &found->best);
    if (found->match_count == 1 && known->accuracy.equals_truth)
        return text_of("This is %s, or anything else that is as accurate.", name);
    if (found->match_count == 1)
        return text_of("This is %s.", name);
    const char *others =
        found->match_count == 2 ? "the other match" : text_of("the %zu other matches", found->match_count - 1);
    if (isnan(known->accuracy.error))
        return text_of("This is %s, or one that the file cannot tell from it.", name);
    if (!known->accuracy.matches_differ)
        return text_of("This is %s; here it agrees with %s to round-off.", name, others);
    if (found->best.how.precision == SB_F32)
        return text_of("This may be %s, but round-off hides how it differs from %s: log a run with a larger dt.", name,
                       others);
    return text_of("This may be %s, but the digits are too few to tell it from %s: print more, or log a longer run or "
                   "a larger dt.",
                   name, others);
}

/* The better method runs in f64, locates impacts and does not snap, which may be all that it changes. */
static const char *better_name(const diagnosis *known)
{
    const sb_stepping *how = &known->found.best.how;
    return text_of("%s%s%s%s", known->accuracy.better->name,
                   how->precision == SB_F32 && known->found.f32_is_proven ? " in f64" : "",
                   known->data.walled && how->impact != SB_IMPACT_LOCATE ? " with --impact locate" : "",
                   how->snap > 0 ? " without --snap" : "");
}

static const char *accuracy_text(const diagnosis *known)
{
    const log_accuracy *accuracy = &known->accuracy;
    const bool partly = accuracy->rows_compared < known->data.finite_rows;
    const char *span = partly ? text_of(" over the first %zu rows", accuracy->rows_compared) : "";
    if (accuracy->equals_truth)
        return " The file equals the true motion, to within its digits and round-off.";
    if (accuracy->blows_up)
        return text_of(" It blows up: take a smaller dt, or %s.",
                       accuracy->better && !partly ? better_name(known) : "an implicit method if the force is stiff");
    if (accuracy->digits_dominate && precision_is_unknown(&known->found))
        return " Most of the error comes from that or from the file's rounding, not from the method.";
    if (accuracy->digits_dominate)
        return " Most of the error comes from the file's rounding, not from the method.";
    if (!accuracy->better)
        return "";
    if (isinf(accuracy->gain))
        return text_of(" At this dt, %s would be exact to round-off%s.", better_name(known), span);
    return text_of(" At this dt, %s would be %s times closer%s.", better_name(known), factor_text(accuracy->gain),
                   span);
}

/* Without a velocity in the file, a wrong start is the likeliest cause of a departure at once. */
static const char *start_hint(const diagnosis *known, const row_state *miss)
{
    const scene *world = known->data.world;
    const timeline *times = &known->found.best.times;
    const double h = step_to_row(times, 1);
    const observations *data = &known->data;
    const row_state start = as_row_state(world, start_state(world, 0));
    if (known->data.log->assumed_radians && known->found.rows < 8 && fabs(start.of[0]) > PI)
        return " The angle was read as radians: if it is in degrees, name its column 'angle (deg)'.";
    words settings = {0};
    for (int axis = 0; axis < axes(data) && known->found.rows == 1; axis++)
        if (!logged(data, axes(data) + axis) && fabs(miss->of[axis]) > 0.1 * h * length_in(data, start.of, true))
            APPEND(settings.items, settings.count,
                   text_of("%s=%.3g", world->state_names[axes(data) + axis],
                           start.of[axes(data) + axis] + miss->of[axis] / h));
    if (settings.count > 0)
        return text_of(" The file has no start velocity, and its first step suggests about %s: give the exact one with "
                       "--set.",
                       join(settings, ","));
    return known->found.rows < 8 ? " Check the parameters (--set) and the units; measured data never match."
                                 : " Look for what happens there: an impact, a limit on speed, another force or a "
                                   "dropped frame. If nothing does, a parameter may be rounded: give all its digits.";
}

static const char *departure_text(const diagnosis *known)
{
    const identification *found = &known->found;
    const hypothesis *other = &found->alternative;
    if (other->how.method && other->substeps > 1)
        return text_of("No method matches at one step a row, but %s does at %d steps a row: log every step.",
                       hypothesis_name(known, other), other->substeps);
    if (other->how.method)
        return text_of("No method matches with --impact %s, but %s does with --impact %s.",
                       choice_name(IMPACTS, (int)known->asked->how.impact), hypothesis_name(known, other),
                       choice_name(IMPACTS, (int)other->how.impact));

    const double t = known->data.log->value[LOG_T][found->rows];
    row_state miss;
    require(sb_miss_at_row(&known->data, &found->best, found->rows, &miss));
    const bool in_velocity =
        length_in(&known->data, miss.of, true) * found->best.times.dt > 10 * length_in(&known->data, miss.of, false);
    return text_of("No method matches. The nearest is %s, which departs at row %zu (t = %.*g), by %.2g in %s.%s",
                   hypothesis_name(known, &found->best), found->rows + 1, fabs(t) < 1e3 ? 6 : 15, t,
                   length_in(&known->data, miss.of, in_velocity), in_velocity ? "velocity" : "position",
                   known->accuracy.equals_truth ? "" : start_hint(known, &miss));
}

const char *finding_text(const diagnosis *known)
{
    const char *verdict = known->found.match_count > 0 ? match_text(known) : departure_text(known);
    return text_of("%s%s%s", verdict, precision_text(&known->found), accuracy_text(known));
}
