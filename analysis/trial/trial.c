/* The public calls that measure error and order. */
#include "analysis/internal/trial.h"

#include "integrators/internal/arrays.h"

sb_trial_def sb_default_trial_def(void)
{
    return (sb_trial_def){.method = sb_method_find("rk4"), .problem = "drag"};
}

static bool are_null(void *const *pointers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pointers[i])
            return false;
    return true;
}

bool sb_stepping_is_valid(const sb_stepping *how)
{
    return how && how->method && are_null(how->reserved, COUNT_OF(how->reserved));
}

sb_stepping sb_stepping_of(const sb_trial_def *def)
{
    return def ? (sb_stepping){.method = def->method, .precision = def->precision, .impact = def->impact}
               : (sb_stepping){0};
}

static bool def_is_valid(const sb_trial_def *def)
{
    if (!def || !are_null(def->reserved, COUNT_OF(def->reserved)))
        return false;
    for (size_t i = 0; i < def->setting_count; i++)
        if (!def->settings || !def->settings[i].name)
            return false;
    return def->t_end >= 0 && isfinite(def->t_end);
}

static sb_status create_scene(const sb_trial_def *def, const problem *kind, sb_trial *trial)
{
    assignment *assignments = calloc(def->setting_count + 1, sizeof *assignments);
    if (!assignments)
        return SB_NO_MEMORY;
    for (size_t i = 0; i < def->setting_count; i++)
        assignments[i] = (assignment){.name = def->settings[i].name, .values = &def->settings[i].value, .count = 1};
    const scene_def described = {.problem = kind,
                                 .assignments = assignments,
                                 .assignment_count = def->setting_count,
                                 .formulas = {def->formulas[0], def->formulas[1], def->formulas[2]}};
    const sb_status status = sb_scene_create(&described, &trial->world, &(scene_error){0});
    free(assignments);

    const char **names = trial->world.names.of;
    for (int slot = 0; status == SB_OK && kind->takes_formulas && slot < SB_MAX_PARAMETERS && names[slot]; slot++) {
        const size_t size = strlen(names[slot]) + 1;
        trial->names[slot] = malloc(size);
        if (!trial->names[slot])
            return SB_NO_MEMORY;
        names[slot] = memcpy(trial->names[slot], names[slot], size);
    }
    return status;
}

sb_status sb_trial_create(const sb_trial_def *def, sb_trial **trial)
{
    *trial = NULL;
    const problem *kind = def_is_valid(def) ? sb_problem_find(def->problem) : NULL;
    if (!kind)
        return SB_INVALID;
    sb_trial *made = calloc(1, sizeof *made);
    const sb_status status = made ? create_scene(def, kind, made) : SB_NO_MEMORY;
    if (status != SB_OK) {
        sb_trial_destroy(made);
        return status;
    }
    made->t_end = def->t_end > 0 ? def->t_end : kind->t_end;
    *trial = made;
    return SB_OK;
}

void sb_trial_close(sb_trial *trial)
{
    sb_reference_destroy(&trial->truth);
    sb_scene_destroy(&trial->world);
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        free(trial->names[slot]);
}

void sb_trial_destroy(sb_trial *trial)
{
    if (trial)
        sb_trial_close(trial);
    free(trial);
}

sb_status sb_trial_open_reference(sb_trial *trial)
{
    return trial->truth.states ? SB_OK
                               : sb_reference_create_with(&trial->world, trial->wanted_reference, trial->t_end,
                                                          trial->progress, &trial->truth);
}

static const sb_errors NO_ERRORS = {NAN, NAN, NAN, NAN, {0}};
static const sb_convergence NO_VERDICT = {SB_INCONCLUSIVE, NAN, {0}};

sb_status sb_trial_measure_error(sb_trial *trial, const sb_stepping *stepping, double dt, sb_errors *errors)
{
    *errors = NO_ERRORS;
    if (!trial || !sb_stepping_is_valid(stepping))
        return SB_INVALID;
    measurement *run = &trial->last_run;
    *run = (measurement){0};
    sb_status status = sb_trial_open_reference(trial);
    if (status == SB_OK)
        status = sb_measure(&trial->truth, stepping, dt, HUGE_VAL, run);
    if (status != SB_OK)
        return status;
    *errors = (sb_errors){run->error, run->final_error, run->energy_error, run->force_evals, {0}};
    return run->status;
}

static bool can_be_rungs(const double *dts, size_t count)
{
    if (count > MAX_RUNGS || (count > 0 && !dts))
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            if (dts[k] == dts[i])
                return false;
    return true;
}

sb_status sb_trial_measure_order(sb_trial *trial, const sb_stepping *stepping, const double *dts, size_t dt_count,
                                 sb_convergence *convergence)
{
    *convergence = NO_VERDICT;
    if (!trial || !sb_stepping_is_valid(stepping) || is_adaptive(stepping) || !can_be_rungs(dts, dt_count))
        return SB_INVALID;
    sb_status status = sb_trial_open_reference(trial);
    if (status != SB_OK)
        return status;
    tested_integrator tested = sb_method_integrator(&trial->truth, stepping);
    tested.observer = trial->observer;
    status = sb_measure_ladder(&tested, dts, dt_count, &trial->last_ladder);
    if (status == SB_OK)
        *convergence = (sb_convergence){trial->last_ladder.fit.verdict, trial->last_ladder.fit.order, {0}};
    return status;
}

sb_status sb_measure_error(const sb_trial_def *def, double dt, sb_errors *errors)
{
    const sb_stepping how = sb_stepping_of(def);
    sb_trial *trial;
    *errors = NO_ERRORS;
    sb_status status = sb_trial_create(def, &trial);
    if (status == SB_OK)
        status = sb_trial_measure_error(trial, &how, dt, errors);
    sb_trial_destroy(trial);
    return status;
}

sb_status sb_measure_order(const sb_trial_def *def, sb_convergence *convergence)
{
    const sb_stepping how = sb_stepping_of(def);
    sb_trial *trial;
    *convergence = NO_VERDICT;
    sb_status status = sb_trial_create(def, &trial);
    if (status == SB_OK)
        status = sb_trial_measure_order(trial, &how, NULL, 0, convergence);
    sb_trial_destroy(trial);
    return status;
}
