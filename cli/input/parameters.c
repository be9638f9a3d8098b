#include "cli/input/parameters.h"

#include <strings.h>

#include "cli/base/memory.h"
#include "cli/input/set_formulas.h"

typedef struct parameter_list {
    parameter *items;
    size_t count;
} parameter_list;

/* A setting that only stands for others has no value until it is given, so it is computed from them. */
static double value_of_slot(const scene *world, int slot)
{
    const double *p = world->particles->value;
    if (is_given(world->particles, slot) || p[slot] != 0)
        return p[slot];
    if (slot == SLOT_FRICTION)
        return exp(-p[SB_C]);
    if (slot == SLOT_SPEED)
        return hypot(p[SLOT_VX], p[SLOT_VY]);
    return slot == SLOT_ANGLE ? atan2(p[SLOT_VY], p[SLOT_VX]) * (180 / PI) : 0;
}

static parameter parameter_in_slot(const scene *world, int slot)
{
    const bool is_start = slot >= SLOT_X && slot <= SLOT_VZ;
    return (parameter){world->names.of[slot], value_of_slot(world, slot), SLOT_BIT(slot),
                       is_start ? slot - SLOT_X : -1};
}

/* Gives the parameter of setting i, or returns false if a later setting overrides it. */
static bool parameter_of_setting(const request *asked, size_t i, parameter *made)
{
    const scene *world = &asked->trial.world;
    const assignment_list *settings = &asked->settings;
    if (world->model) {
        const model_setting *setting = &world->model->settings[i];
        *made = (parameter){setting->name, setting->value, .place = setting->role == ROLE_START ? setting->place : -1};
        made->slots = (setting->slot >= 0 ? SLOT_BIT(setting->slot) : 0) |
                      (setting->role == ROLE_WALL ? SLOT_BIT(SLOT_XMIN + setting->place) : 0);
        made->is_fixed = setting->is_read && setting->slot < 0 && setting->role != ROLE_START;
        return setting->role != ROLE_OVERRIDDEN;
    }
    for (size_t later = i + 1; later < settings->count; later++)
        if (strcmp(settings->items[later].name, settings->items[i].name) == 0)
            return false;
    const int slot = sb_slot_named(&world->names, settings->items[i].name);
    *made = parameter_in_slot(world, slot);
    return is_given(world->particles, slot);
}

static bool is_named(const scene *world, const parameter *one, const char *name)
{
    const char *state_name = one->place >= 0 ? world->state_names[one->place] : one->name;
    return strcmp(one->name, name) == 0 || strcmp(state_name, name) == 0;
}

/* On the command line, only a model's and a formula's names keep their case. */
static parameter *find_parameter(const scene *world, parameter_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (is_named(world, &list.items[i], name))
            return &list.items[i];
    for (size_t i = 0; i < list.count && !world->model; i++)
        if (strcasecmp(list.items[i].name, name) == 0)
            return &list.items[i];
    return NULL;
}

/* A formula uses the lines of the file above it, though the command line may have given one a new value. */
static void link_formulas(const request *asked, parameter_list list)
{
    const scene *world = &asked->trial.world;
    assignment_list settings = asked->settings;
    const words used = compute_settings(&settings, world->model != NULL);
    bool feeds_constant = false;
    for (size_t i = 0; i < list.count; i++)
        feeds_constant |= list.items[i].formula && list.items[i].is_fixed;
    for (size_t i = 0; i < used.count; i++) {
        parameter *read = find_parameter(world, list, used.items[i]);
        if (read) {
            read->read_as = used.items[i];
            read->is_fixed |= feeds_constant;
        }
    }
}

static parameter_list list_parameters(const request *asked)
{
    const scene *world = &asked->trial.world;
    parameter_list list = {0};
    slot_set listed = 0;
    bool *has_start = keep(state_size(world->shape), sizeof *has_start);
    for (size_t i = 0; i < asked->settings.count; i++) {
        parameter one;
        if (!parameter_of_setting(asked, i, &one))
            continue;
        const char *formula = asked->settings.formulas[i];
        one.formula = formula && !world->model ? lowered(formula) : formula;
        APPEND(list.items, list.count, one);
        listed |= one.slots;
        if (one.place >= 0)
            has_start[one.place] = true;
    }
    for (int slot = 0; slot < SLOTS; slot++)
        if (world->names.of[slot] && !(listed & SLOT_BIT(slot)))
            APPEND(list.items, list.count, parameter_in_slot(world, slot));
    for (size_t k = 0; k < state_size(world->shape) && world->model; k++)
        if (!has_start[k])
            APPEND(list.items, list.count, ((parameter){world->state_names[k], .place = (int)k}));
    link_formulas(asked, list);
    return list;
}

inquiry inquiry_of(const request *asked)
{
    const parameter_list list = list_parameters(asked);
    search_space space = {asked->methods.items, asked->methods.count, SB_HAS_F64 | SB_HAS_F32, .how = asked->how};
    if (asked->options.precision.use)
        space.precisions = 1u << asked->how.precision;
    return (inquiry){NULL, &asked->trial.world, list.items, list.count, space};
}

static _Noreturn void refuse_unknown(const request *asked, parameter_list list, const char *name)
{
    words names = {0};
    for (size_t i = 0; i < list.count; i++)
        APPEND(names.items, names.count, list.items[i].name);
    const char *hint =
        strchr(name, '=') ? "; give only names here, and values to start from with --set" : suggestion(name, names);
    refuse_option(asked->options.fit.use, "%s has no parameter '%s'%s\nIt has: %s", asked->label, shortened(name, 60),
                  hint, shortened(join(names, " "), 400));
}

parameter_values parameters_to_fit(const request *asked, const inquiry *stated)
{
    /* The rest of the room is for a particle's start. */
    enum { MOST_NAMED = MOST_FITTED - 6 };
    const text_option *fit = &asked->options.fit;
    const parameter_list list = {(parameter *)stated->parameters, stated->parameter_count};
    const words names = fit->use ? split(fit->text, ',') : (words){0};
    if (names.count > MOST_NAMED)
        refuse_option(fit->use, "%zu parameters are past the limit of %d", names.count, MOST_NAMED);
    parameter_values wanted = {names.count};
    for (size_t i = 0; i < names.count; i++) {
        const parameter *one = find_parameter(stated->world, list, names.items[i]);
        if (!one)
            refuse_unknown(asked, list, names.items[i]);
        if (one->is_fixed)
            refuse_option(fit->use,
                          "only the first %d parameters of a model can change; move %s, and any that are computed from "
                          "it, up in [set]",
                          SB_MAX_PARAMETERS, one->name);
        if (!isfinite(one->value))
            refuse_option(fit->use, "%s has no value to start from; give one with --set", one->name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (wanted.of[earlier] == one)
                refuse_option(fit->use, "%s is named twice", one->name);
        wanted.of[i] = one;
        wanted.value[i] = one->value;
    }
    return wanted;
}
