#include "analysis/internal/scene.h"

#include <stdarg.h>
#include <stdio.h>

#include "analysis/internal/vectors.h"
#include "analysis/scene/settings.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"
#include "integrators/internal/rules.h"

sb_status sb_refuse_setting(scene_error *error, const assignment *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->culprit = culprit;
    return SB_INVALID;
}

static sb_status name_formula_parameter(scene *made, const assignment *given, int *slot, scene_error *error)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *name = given->name;
    if (name[strspn(name, letters)] != '\0' || name[0] == '\0' || (name[0] >= '0' && name[0] <= '9'))
        return sb_refuse_setting(error, given, "'%.60s' cannot be a name in a formula: use letters, digits and _",
                                 name);
    if (list_has_word(RESERVED_NAMES, name))
        return sb_refuse_setting(error, given, "'%s' already has a meaning in formulas; choose another name", name);
    for (*slot = 0; *slot < SB_MAX_PARAMETERS; ++*slot) {
        if (!made->names.of[*slot]) {
            made->names.of[*slot] = name;
            return SB_OK;
        }
    }
    return sb_refuse_setting(error, given, "'%.60s' is past the limit of %d parameters", name, SB_MAX_PARAMETERS);
}

/* Of two ways to say one thing, the higher rank wins. */
static sb_status settle_rivals(choices *chosen, scene_error *error)
{
    static const int rivals[][2] = {{SB_C, SLOT_FRICTION}, {SLOT_ANGLE, SLOT_AIM_X}, {SLOT_ANGLE, SLOT_AIM_Y}};
    const choices all = *chosen;
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const assignment *one = all.of[rivals[i][0]];
        const assignment *other = all.of[rivals[i][1]];
        if (one && other && one->rank == other->rank)
            return sb_refuse_setting(error, other, "'%s' and '%s' set the same thing; give only one", one->name,
                                     other->name);
        if (one && other)
            chosen->of[rivals[i][one->rank > other->rank]] = NULL;
    }
    return SB_OK;
}

static sb_status choose(const scene_def *def, scene *made, choices *chosen, scene_error *error)
{
    for (size_t i = 0; i < def->assignment_count; i++) {
        const assignment *given = &def->assignments[i];
        int slot = sb_slot_named(&made->names, given->name);
        if (slot < 0 && !def->problem->takes_formulas) {
            error->cause = SCENE_UNKNOWN_NAME;
            return sb_refuse_setting(error, given, "%.60s has no parameter '%.60s'", def->problem->name, given->name);
        }
        if (slot < 0 && name_formula_parameter(made, given, &slot, error) != SB_OK)
            return SB_INVALID;
        const assignment *earlier = chosen->of[slot];
        if (earlier && earlier->rank == given->rank && (earlier->varies || given->varies))
            return sb_refuse_setting(error, given, "'%.60s' is varied, and given a second time as well", given->name);
        chosen->of[slot] = given;
    }
    return settle_rivals(chosen, error);
}

/* `list` is one of the assignments that vary, or NULL. */
static sb_status count_bodies(scene *made, const assignment *list, const assignment *size, scene_error *error)
{
    if (list && size)
        return sb_refuse_setting(
            error, size, "bodies is the size of the seeded cluster, but varying '%.60s' lists the bodies instead",
            list->name);
    const double count = list ? (double)list->count : size ? size->values[0] : (double)made->problem->cluster_size;
    if (count > MAX_BODIES)
        return sb_refuse_setting(error, list ? list : size, "%.6g bodies are past the limit of %d", count, MAX_BODIES);
    if (!(count >= 1 && count == floor(count)))
        return sb_refuse_setting(error, size, "bodies=%g is not a whole number from 1 up", count);
    made->count = (size_t)count;
    made->is_cluster = !list;
    return SB_OK;
}

static sb_status count_particles(scene *made, const choices *chosen, scene_error *error)
{
    const size_t bodies = made->problem->bodies;
    const assignment *first = NULL;
    for (int slot = 0; slot < SLOTS; slot++) {
        const assignment *list = chosen->of[slot];
        if (!list || !list->varies)
            continue;
        if (first && list->count != first->count)
            return sb_refuse_setting(error, list,
                                     "'%.60s' has %zu values and '%.60s' has %zu, but varied lists pair by position",
                                     first->name, first->count, list->name, list->count);
        if (list->count > MAX_SCENE_PARTICLES)
            return sb_refuse_setting(error, list, "'%.60s' has more values than the limit of %d", list->name,
                                     MAX_SCENE_PARTICLES);
        if (bodies && (list->count != bodies || slot >= SLOT_XMIN))
            return sb_refuse_setting(error, list, "%.60s has %zu bodies in one box, so '%.60s' cannot vary like this",
                                     made->problem->name, bodies, list->name);
        first = list;
    }
    made->count = bodies ? bodies : first ? first->count : 1;
    return made->problem->cluster_size ? count_bodies(made, first, chosen->of[SLOT_BODIES], error) : SB_OK;
}

sb_status sb_check_walls(const scene *made, size_t index, const choices *chosen, scene_error *error)
{
    const double *p = made->particles[index].value;
    const double *start = start_state(made, index);
    const char *const *name = made->names.of;
    for (int axis = 0; axis < (int)walled_axes(made); axis++) {
        const double x = start[axis];
        const int min = SLOT_XMIN + axis;
        const int max = SLOT_XMAX + axis;
        if (!(p[min] < p[max]))
            return sb_refuse_setting(error, chosen->of[max], "%s=%g must be above %s=%g", name[max], p[max], name[min],
                                     p[min]);
        const int crossed = x < p[min] ? min : max;
        if (x < p[min] || x > p[max])
            return sb_refuse_setting(error, chosen->of[SLOT_X + axis], "the start %s=%g is beyond the wall %s=%g",
                                     made->state_names[axis], x, name[crossed], p[crossed]);
    }
    for (int slot = SLOT_RESTITUTION; slot <= SLOT_REST_SPEED; slot++)
        if (p[slot] < 0)
            return sb_refuse_setting(error, chosen->of[slot], "%s=%g must not be negative", name[slot], p[slot]);
    return SB_OK;
}

static sb_status set_up(scene *made, size_t index, const choices *chosen, scene_error *error)
{
    setup *particle = &made->particles[index];
    for (int slot = 0; slot < SLOTS; slot++) {
        const assignment *given = chosen->of[slot];
        const bool for_first_body = made->problem->bodies && slot >= SLOT_X && slot <= SLOT_VZ;
        if (!given || (for_first_body && !given->varies && index > 0))
            continue;
        particle->value[slot] = given->values[given->varies ? index : 0];
        particle->given |= SLOT_BIT(slot);
        if (!isfinite(particle->value[slot]))
            return sb_refuse_setting(error, given, "'%.60s' must be a finite number", given->name);
    }
    if (is_given(particle, SLOT_FRICTION)) {
        const double kept = particle->value[SLOT_FRICTION];
        if (!(kept > 0))
            return sb_refuse_setting(error, chosen->of[SLOT_FRICTION],
                                     "friction=%g must be above 0: it is the share of speed kept", kept);
        particle->value[SB_C] = 0.0 - log(kept);
    }
    if (made->is_cluster)
        particle->value[SLOT_BODIES] = (double)made->count;
    const char *fault = made->problem->complete ? made->problem->complete(particle, index) : NULL;
    if (fault)
        return sb_refuse_setting(error, NULL, "%s", fault);
    for (int slot = 0; slot < SLOTS; slot++)
        if (particle->value[slot] != made->particles->value[slot])
            made->varied |= SLOT_BIT(slot);
    return sb_check_walls(made, index, chosen, error);
}

static sb_status compile_formulas(const scene_def *def, scene *made, scene_error *error)
{
    const bool any = def->formulas[0] || def->formulas[1] || def->formulas[2];
    if (any != def->problem->takes_formulas) {
        error->cause = any ? SCENE_FORMULA_UNWANTED : SCENE_FORMULA_MISSING;
        return SB_INVALID;
    }
    if (!any)
        return SB_OK;

    int count = 0;
    while (count < SB_MAX_PARAMETERS && made->names.of[count])
        count++;
    const sb_status status = sb_formula_create(def->formulas, made->names.of, count, &made->formula, &error->formula);
    if (status == SB_OK)
        made->unused = (SLOT_BIT(count) - 1) & ~(slot_set)made->formula->parameters_used;
    else
        error->cause = SCENE_BAD_FORMULA;
    return status;
}

static sb_status compile_conditions(const scene_def *def, scene *made, scene_error *error)
{
    for (int i = 0; i < EVENT_ACTIONS; i++) {
        if (!def->conditions[i])
            continue;
        const sb_status status = sb_condition_create(def->conditions[i], made->names.of, SB_MAX_PARAMETERS,
                                                     &made->conditions[i], &error->formula);
        if (status != SB_OK) {
            error->cause = SCENE_BAD_CONDITION;
            error->formula.axis = i;
            return status;
        }
        made->unused &= ~(slot_set)made->conditions[i]->parameters_used;
    }
    return SB_OK;
}

sb_status sb_scene_create(const scene_def *def, scene *made, scene_error *error)
{
    *error = (scene_error){0};
    static const char *const coordinates[] = {"x", "y", "z", "vx", "vy", "vz"};
    *made = (scene){.problem = def->problem,
                    .names = sb_names_of(def->problem),
                    .shape = PARTICLE_SHAPE,
                    .state_names = coordinates};
    if (def->model_text)
        return sb_create_model_scene(def, made, error);
    choices chosen = {0};
    sb_status status = choose(def, made, &chosen, error);
    if (status == SB_OK)
        status = count_particles(made, &chosen, error);
    if (status == SB_OK && !(made->particles = calloc(made->count, sizeof(setup))))
        status = SB_NO_MEMORY;

    const setup defaults = sb_default_setup(def->problem);
    for (size_t i = 0; i < made->count && status == SB_OK; i++) {
        made->particles[i] = defaults;
        status = set_up(made, i, &chosen, error);
    }
    const char *fault =
        status == SB_OK && def->problem->check ? def->problem->check(made->particles, made->count) : NULL;
    if (fault)
        status = sb_refuse_setting(error, NULL, "%s", fault);
    if (status == SB_OK)
        status = compile_formulas(def, made, error);
    if (status == SB_OK)
        status = compile_conditions(def, made, error);
    if (status != SB_OK)
        sb_scene_destroy(made);
    return status;
}

void sb_scene_destroy(scene *world)
{
    if (!world->model)
        sb_formula_destroy(world->formula);
    for (int i = 0; i < EVENT_ACTIONS; i++) {
        sb_condition_destroy(world->conditions[i]);
        world->conditions[i] = NULL;
    }
    sb_model_destroy(world->model);
    free(world->starts);
    world->model = NULL;
    world->starts = NULL;
    free(world->particles);
    world->formula = NULL;
    world->particles = NULL;
}

sb_force sb_scene_force(const scene *world, size_t index)
{
    sb_force force = world->problem->force;
    sb_force named;
    const bool is_named = !world->formula && sb_force_find(world->problem->force_name, &named) == SB_OK;
    force.formula = is_named ? named.formula : world->formula;
    memcpy(force.value, world->particles[index].value, sizeof force.value);
    return force;
}

bool sb_scene_depends_on_velocity(const scene *world)
{
    if (world->formula)
        return world->formula->uses_velocity;
    if (!world->problem->damped_by_c)
        return !world->problem->force.ignores_velocity;
    for (size_t i = 0; i < world->count; i++)
        if (world->particles[i].value[SB_C] != 0 || world->particles[i].value[SLOT_C_OPEN] != 0)
            return true;
    return false;
}

double sb_scene_energy(const scene *world, size_t first, const sb_state *states)
{
    const problem *kind = world->problem;
    if (kind->total_energy)
        return kind->total_energy(world->particles, world->count, states);
    if (!kind->potential)
        return (double)NAN;
    return kind->potential(kind, world->particles[first].value, &states[first]) +
           dot(states[first].v, states[first].v) / 2;
}

void sb_scene_invariants(const scene *world, size_t first, double t, const double *states,
                         double values[MAX_INVARIANTS])
{
    if (world->model)
        sb_model_evaluate(world->model, &world->model->invariants, t, state_in(world, states, first),
                          world->particles[first].value, values);
    else
        values[0] = sb_scene_energy(world, first, (const sb_state *)states);
}
