/* Says why no method matches a log, and no more than has been shown. */
#include <limits.h>

#include "analysis/internal/vectors.h"
#include "cli/base/memory.h"
#include "cli/base/numbers.h"
#include "cli/studies/diagnosis_report.h"
#include "integrators/internal/arrays.h"

/* A method that reproduces this many rows does not do so by chance. */
enum { SIGNIFICANT_ROWS = 8 };

static const char *offsets_text(row_offsets offsets)
{
    static const struct {
        row_offsets offsets;
        const char *text;
    } texts[] = {
        {{1, 0, 0}, "if the times are a step behind"},
        {{-1, 0, 0}, "if the times are a step ahead"},
        {{0, -1, -1}, "if the times are a step behind, so that the first row comes after one step"},
        {{0, 1, 0}, "if the positions are a step behind"},
        {{1, 0, 1}, "if the positions are a step ahead"},
        {{0, 0, 1}, "if the velocities are a step behind"},
        {{1, 1, 0}, "if the velocities are a step ahead"},
        {{-1, -1, -1}, "from the problem's own start, a step before the first row"},
        {{1, 1, 1}, "from row 2 on"},
        {{2, 2, 2}, "from row 3 on"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (memcmp(&texts[i].offsets, &offsets, sizeof offsets) == 0)
            return texts[i].text;
    return NULL;
}

const char *change_text(const explanation *found)
{
    const change *made = &found->made;
    const char *rows = offsets_text(made->offsets);
    if (made->substeps > 1 && found->most_substeps > made->substeps)
        return found->most_substeps == INT_MAX
                   ? text_of("at %d or more steps a row", made->substeps)
                   : text_of("at %d to %d steps a row", made->substeps, found->most_substeps);
    if (made->substeps > 1)
        return text_of("at %d steps a row", made->substeps);
    words settings = {0};
    if (made->has_impact)
        APPEND(settings.items, settings.count, text_of("--impact %s", choice_name(IMPACTS, (int)made->impact)));
    for (size_t i = 0; i < made->set.count; i++)
        if (made->set.value[i] != made->set.of[i]->value || made->set.count == 1)
            APPEND(settings.items, settings.count,
                   text_of("%s = %s", made->set.of[i]->name, exact_text(made->set.value[i], keep(NUMBER_SIZE, 1))));
    if (rows && settings.count == 0)
        return rows;
    return text_of("%s%swith %s", rows ? rows : "", rows ? ", " : "",
                   settings.count ? join(settings, ", ") : "the values given");
}

/* What the change suggests of the program. */
static const char *remedy_text(const diagnosis *known, const explanation *found)
{
    const change *made = &found->made;
    if (found->kind == CAUSE_SUBSTEPS)
        return found->most_substeps == INT_MAX
                   ? " Any accurate solution would give these rows. To tell more, log "
                     "every step."
                   : " Log every step. If the program already does, its error only resembles that.";
    if (found->kind == CAUSE_PARAMETER && made->set.of[0]->place >= 0)
        return is_rate(&known->plain.data, made->set.of[0]->place)
                   ? (known->why.velocity_is_far_off ? " The file has no start velocity: give it with --set."
                                                     : " The file has no start velocity, and so small a change of it "
                                                       "can also stand for another step: log the velocity.")
                   : " The file lacks that part of the start: give it with --set.";
    if (found->kind == CAUSE_PARAMETER)
        return text_of(" Here %s is %g.", made->set.of[0]->name, made->set.of[0]->value);
    if (found->kind == CAUSE_LATE_START)
        return made->offsets.time > 0 ? " See how the program takes its first step, and what it prints before that."
                                      : " Log the start too.";
    if (found->kind == CAUSE_TIME_SHIFT && made->offsets.position != made->offsets.velocity)
        return " See in which order the program updates and prints the position and the velocity.";
    return found->kind == CAUSE_TIME_SHIFT ? " See where the program advances its time." : "";
}

static const char *explained_text(const diagnosis *known)
{
    enum { MOST_TOLD = 3 };
    const explanations *all = &known->why.found;
    const explanation *first = all->of;
    if (first->kind == CAUSE_NONE)
        return text_of("No method matches, and no one change makes a match. Check the parameters: %s would match %s.",
                       first->best.how.method->name, change_text(first));
    /* Each cause is told once, before any is told twice. */
    words others = {0};
    bool is_told[CAUSES] = {false};
    size_t untold = 0;
    for (cause kind = CAUSE_PARAMETER; kind < CAUSES; kind++)
        untold += all->has_cause[kind];
    for (const explanation *each = first; each < all->of + all->count; each++) {
        const bool is_new = !is_told[each->kind];
        untold -= is_new;
        is_told[each->kind] = true;
        if (each > first && (is_new || others.count + 1 + untold < MOST_TOLD))
            APPEND(others.items, others.count, text_of("%s %s", each->best.how.method->name, change_text(each)));
    }
    return text_of("No method matches as given, but %s does %s.%s%s", first->best.how.method->name, change_text(first),
                   remedy_text(known, first),
                   others.count ? text_of(" The log cannot tell that from %s.", join(others, ", or from ")) : "");
}

/* To within the rounding of this row and of the first. */
static bool has_right_position(const observations *data, size_t row, const double *miss)
{
    for (int k = 0; k < components(data); k++)
        if (logged(data, k) && !is_rate(data, k) &&
            !(fabs(miss[k]) <= sb_observed_rounding(data, k, row) + sb_observed_rounding(data, k, 0)))
            return false;
    return true;
}

static const char *departure_text(const diagnosis *known, double *miss)
{
    const observations *data = &known->plain.data;
    const size_t row = known->why.departs;
    const double t = data->log->value[LOG_T][row];
    const bool is_best = known->given.space.methods[known->why.leader] == known->found.best.how.method;
    const hypothesis tried = is_best ? known->found.best : sb_run_of(&known->plain, known->why.leader);
    require(sb_miss_at_row(data, &tried, row, miss));
    const double velocity_miss = length_in(data, miss, true);
    const bool in_velocity = velocity_miss * tried.times.dt > 10 * length_in(data, miss, false) ||
                             (velocity_miss > 0 && has_right_position(data, row, miss));
    const size_t count = marked_names(known, known->why.nearest).count;
    const char *name = tried.how.method->name;
    const char *subject = known->why.is_only_closest
                              ? text_of("None explains more than another. The closest, %s, departs", name)
                          : count == 1 ? text_of("The nearest is %s, which departs", name)
                                       : text_of("Of the %zu nearest, %s departs", count, name);
    return text_of("%s at row %zu (t = %.*g), by %.2g in %s.", subject, row + 1, fabs(t) < 1e3 ? 6 : 15, t,
                   length_in(data, miss, in_velocity), in_velocity ? "velocity" : "position");
}

static const char *names_text(const parameter_values *values, const char *separator)
{
    words names = {0};
    for (size_t i = 0; i < values->count; i++)
        APPEND(names.items, names.count, values->of[i]->name);
    return join(names, separator);
}

/* Without a velocity in the file, a wrong start may be one of several reasons for a departure at once. */
static const char *start_hint(const diagnosis *known, const double *miss)
{
    const observations *data = &known->plain.data;
    const double h = step_to_row(&known->found.best.times, 1);
    const double *start = start_state(data->world, 0);
    words settings = {0};
    for (int axis = 0; axis < axes(data) && known->why.departs == 1 && settings.count < 6; axis++)
        if (!logged(data, axes(data) + axis) && fabs(miss[axis]) > 0.1 * h * length_in(data, start, true))
            APPEND(settings.items, settings.count,
                   text_of("%s=%.3g", data->world->state_names[axes(data) + axis],
                           start[axes(data) + axis] + miss[axis] / h));
    return settings.count
               ? text_of(" The file has no start velocity, and its first step suggests about %s.", join(settings, ","))
               : "";
}

static const char *where_to_look(const diagnosis *known)
{
    const mismatch *why = &known->why;
    if (why->departs >= SIGNIFICANT_ROWS)
        return text_of(" Something may change there, such as %sthe force or a limit on speed, or a small mistake may "
                       "have grown past the last digit.",
                       known->plain.data.walled ? "an impact, " : "");
    if (why->velocities_agree && !why->positions_agree)
        return " From each row it gives the next one's velocity, so look at how the position is updated.";
    if (why->positions_agree && !why->velocities_agree)
        return " From each row it gives the next one's position, so look at the force, and at how the velocity is "
               "updated.";
    return " Check the step's formulas, the force and the units.";
}

static const char *hint_text(const diagnosis *known, const double *miss)
{
    const mismatch *why = &known->why;
    const observations *data = &known->plain.data;
    const char *names = names_text(&why->fitted_in_vain, ",");
    if (why->is_slight)
        return text_of(" The log is off by little more than its rounding, which is too little to show why: print more "
                       "digits.%s",
                       why->found.count ? text_of(" It may be %s %s.", why->found.of->best.how.method->name,
                                                  change_text(why->found.of))
                                        : "");
    if (data->log->assumed_radians && why->departs < SIGNIFICANT_ROWS && fabs(start_state(data->world, 0)[0]) > PI)
        return " The angle was read as radians: if it is in degrees, name its column 'angle (deg)'.";
    /* Noise would have spoilt the first rows too. */
    if (why->scatter > 0 && why->departs < SIGNIFICANT_ROWS)
        return text_of(" The positions scatter by about %.2g, as measured ones do: --fit%s%s gives the best "
                       "parameters. If they were computed, look for rounding, or for a step so long that it zigzags.",
                       why->scatter, *names ? " " : "", names);
    if (why->odd_steps > 0 && why->odd_steps <= 1 + data->log->rows / 20 && data->log->rows > SIGNIFICANT_ROWS)
        return text_of(" Taken one at a time, it reproduces all steps but %zu. Look for what happens there, such as an "
                       "impact, a push or a dropped frame.",
                       why->odd_steps);
    return text_of("%s%s%s", start_hint(known, miss),
                   *names ? text_of(" A fit of %s makes no match either.", names_text(&why->fitted_in_vain, ", ")) : "",
                   where_to_look(known));
}

const char *mismatch_text(const diagnosis *known)
{
    if (is_explained(known))
        return explained_text(known);
    double miss[MOST_COMPONENTS];
    const char *departure = departure_text(known, miss);
    return text_of("No method matches. %s%s", departure, known->accuracy.equals_truth ? "" : hint_text(known, miss));
}
