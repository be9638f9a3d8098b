/* A scene from a model. The reader says what each setting stands for: a start value, a wall or a parameter. */
#include "analysis/scene/settings.h"

/* Numbers in all the particles' states together, which bounds a run's memory. */
enum { MAX_SCENE_VALUES = 10000000 };

const problem sb_model_problem = {
    .name = "model",
    .summary = "a system of your own",
    .reference = "GSL",
    .t_end = 10,
    .force = {.kind = SB_FORCE_FORMULA},
};

/* Only the assignments that take effect count. */
static sb_status count_particles(const scene_def *def, const model_setting *settings, scene *made, scene_error *error)
{
    const assignment *first = NULL;
    for (size_t i = 0; i < def->assignment_count; i++) {
        const assignment *given = &def->assignments[i];
        const assignment *later = &def->assignments[settings[i].overridden_by];
        if (settings[i].role == ROLE_OVERRIDDEN && later->rank == given->rank && (later->varies || given->varies))
            return sb_refuse_setting(error, later, "'%.60s' is varied, and given a second time as well", later->name);
        if (settings[i].role == ROLE_OVERRIDDEN || !given->varies)
            continue;
        if (first && given->count != first->count)
            return sb_refuse_setting(error, given,
                                     "'%.60s' has %zu values and '%.60s' has %zu, but varied lists pair by position",
                                     first->name, first->count, given->name, given->count);
        if (given->count > MAX_SCENE_PARTICLES || given->count * state_size(made->shape) > MAX_SCENE_VALUES)
            return sb_refuse_setting(error, given, "%zu particles of %zu numbers each are past the limit of %d in all",
                                     given->count, state_size(made->shape), MAX_SCENE_VALUES);
        first = given;
    }
    made->count = first ? first->count : 1;
    return SB_OK;
}

static void name_slots(scene *made)
{
    const sb_model *system = made->model;
    made->names = (slot_names){0};
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        made->names.of[slot] = system->parameter_names[slot];
    for (int wall = 0; wall < WALL_SETTINGS; wall++)
        made->names.of[SLOT_XMIN + wall] = system->wall_names[wall];
}

static sb_status set_up(const scene_def *def, const model_setting *settings, scene *made, size_t index,
                        scene_error *error)
{
    setup *particle = &made->particles[index];
    choices chosen = {0};
    for (size_t i = 0; i < def->assignment_count; i++) {
        const assignment *given = &def->assignments[i];
        const setting_role role = settings[i].role;
        if (role == ROLE_OVERRIDDEN)
            continue;
        const double value = given->values[given->varies ? index : 0];
        if (!isfinite(value))
            return sb_refuse_setting(error, given, "'%.60s' must be a finite number", given->name);
        if (role == ROLE_START)
            start_state(made, index)[settings[i].place] = value;
        if (role == ROLE_START && settings[i].place < 3)
            chosen.of[SLOT_X + settings[i].place] = given;
        /* A wall may be a parameter too, if a formula reads it. */
        const int slots[] = {settings[i].slot, role == ROLE_WALL ? SLOT_XMIN + settings[i].place : -1};
        for (const int *slot = slots; slot < slots + 2; slot++) {
            if (*slot < 0)
                continue;
            chosen.of[*slot] = given;
            particle->value[*slot] = value;
            particle->given |= SLOT_BIT(*slot);
            made->varied |= value != made->particles->value[*slot] ? SLOT_BIT(*slot) : 0;
        }
    }
    return sb_check_walls(made, index, &chosen, error);
}

static sb_status set_up_all(const scene_def *def, const model_setting *settings, scene *made, scene_error *error)
{
    made->formula = made->model->force;
    made->shape = made->formula->shape;
    made->state_names = made->model->state_names;
    name_slots(made);
    sb_status status = count_particles(def, settings, made, error);
    if (status != SB_OK)
        return status;
    made->particles = calloc(made->count, sizeof(setup));
    made->starts = alloc_scene_states(made);
    if (!made->particles || !made->starts)
        return SB_NO_MEMORY;
    const setup defaults = sb_default_setup(def->problem);
    for (size_t i = 0; i < made->count && status == SB_OK; i++) {
        made->particles[i] = defaults;
        status = set_up(def, settings, made, i, error);
    }
    return status;
}

sb_status sb_create_model_scene(const scene_def *def, scene *made, scene_error *error)
{
    if (def->formulas[0] || def->formulas[1] || def->formulas[2]) {
        error->cause = SCENE_FORMULA_UNWANTED;
        return SB_INVALID;
    }
    model_setting *settings = calloc(def->assignment_count + 1, sizeof *settings);
    if (!settings)
        return SB_NO_MEMORY;
    for (size_t i = 0; i < def->assignment_count; i++) {
        const assignment *given = &def->assignments[i];
        settings[i] = (model_setting){.name = given->name, .value = given->values[0], .varies = given->varies};
    }
    model_conditions conditions = {.text = {def->conditions[EVENT_STOP], def->conditions[EVENT_AT]}};
    sb_status status = sb_model_create_with(def->model_text, settings, def->assignment_count, &conditions, &made->model,
                                            &error->in_model);
    memcpy(made->conditions, conditions.made, sizeof made->conditions);
    if (conditions.error.message) {
        error->cause = SCENE_BAD_CONDITION;
        error->formula = conditions.error;
    } else if (status == SB_INVALID) {
        error->cause = SCENE_BAD_MODEL;
        error->culprit = error->in_model.setting ? &def->assignments[error->in_model.setting - settings] : NULL;
        error->in_model.setting = NULL;
    }
    if (status == SB_OK)
        status = set_up_all(def, made->model->settings, made, error);
    free(settings);
    if (status != SB_OK)
        sb_scene_destroy(made);
    return status;
}
