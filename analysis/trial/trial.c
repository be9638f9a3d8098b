/* The public face of the analysis. */
#include <stdlib.h>

#include "analysis/internal/order.h"

typedef struct trial {
    assignment *assignments;
    scene posed;
    reference truth;
    stepping how;
} trial;

sb_trial_def sb_default_trial_def(void)
{
    return (sb_trial_def){.method = sb_method_find("rk4"), .problem = "drag"};
}

static bool def_is_valid(const sb_trial_def *def)
{
    if (!def || !def->method)
        return false;
    for (size_t i = 0; i < sizeof def->reserved / sizeof *def->reserved; i++)
        if (def->reserved[i])
            return false;
    return def->t_end >= 0 && isfinite(def->t_end) && (def->setting_count == 0 || def->settings);
}

/* Call close_trial whatever this returns. */
static sb_status open_trial(const sb_trial_def *def, trial *opened)
{
    *opened = (trial){0};
    const problem *kind = def_is_valid(def) ? sb_problem_find(def->problem) : NULL;
    if (!kind)
        return SB_INVALID;
    opened->how = (stepping){.method = def->method, .precision = def->precision, .impact = def->impact};
    opened->assignments = calloc(def->setting_count + 1, sizeof(assignment));
    if (!opened->assignments)
        return SB_NO_MEMORY;
    for (size_t i = 0; i < def->setting_count; i++) {
        if (!def->settings[i].name)
            return SB_INVALID;
        opened->assignments[i] =
            (assignment){.name = def->settings[i].name, .values = &def->settings[i].value, .count = 1};
    }

    const scene_def posing = {
        kind, opened->assignments, def->setting_count, {def->formulas[0], def->formulas[1], def->formulas[2]}};
    scene_error error;
    const sb_status status = sb_scene_create(&posing, &opened->posed, &error);
    const double t_end = def->t_end > 0 ? def->t_end : kind->t_end;
    return status == SB_OK ? sb_reference_create(&opened->posed, REFERENCE_AUTO, t_end, &opened->truth) : status;
}

static void close_trial(trial *opened)
{
    sb_reference_destroy(&opened->truth);
    sb_scene_destroy(&opened->posed);
    free(opened->assignments);
}

sb_status sb_measure_error(const sb_trial_def *def, double dt, sb_errors *errors)
{
    trial opened;
    measurement run = {.error = NAN, .final_error = NAN, .energy_error = NAN, .force_evals = NAN};
    sb_status status = open_trial(def, &opened);
    if (status == SB_OK)
        status = sb_measure(&opened.truth, &opened.how, dt, HUGE_VAL, &run);
    close_trial(&opened);
    *errors = (sb_errors){run.error, run.final_error, run.energy_error, run.force_evals, {0}};
    return status == SB_OK ? run.status : status;
}

sb_status sb_measure_order(const sb_trial_def *def, sb_convergence *convergence)
{
    trial opened;
    ladder steps;
    *convergence = (sb_convergence){.verdict = SB_INCONCLUSIVE, .order = NAN};
    sb_status status = open_trial(def, &opened);
    if (status == SB_OK) {
        const subject tested = sb_method_subject(&opened.truth, &opened.how);
        status = sb_climb_ladder(&tested, &steps);
    }
    if (status == SB_OK)
        *convergence = (sb_convergence){.verdict = steps.fit.verdict, .order = steps.fit.order};
    close_trial(&opened);
    return status;
}
