#include "cli/input/scene_input.h"

#include <string.h>
#include <strings.h>

#include "cli/base/memory.h"
#include "cli/input/catalogue.h"
#include "cli/input/model_input.h"
#include "cli/input/set_formulas.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"

static words names_in(const slot_names *names, int first, int last)
{
    words list = {0};
    for (int slot = first; slot <= last; slot++)
        if (names->of[slot])
            APPEND(list.items, list.count, names->of[slot]);
    return list;
}

static void respell(assignment *setting, words names)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], setting->name) == 0)
            return;
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(names.items[i], setting->name) == 0)
            setting->name = names.items[i];
}

/* A file's letter case means nothing. On the command line G and g may be two parameters of a formula, so there a name
 * takes another spelling only to meet one of the problem's or the file's. */
static void settle_letter_case(const problem *kind, const options *all, assignment_list *settings, scene_def *def)
{
    const slot_names own = sb_names_of(kind);
    words names = names_in(&own, 0, kind->takes_formulas ? -1 : SLOTS - 1);
    bool formulas_in_file = false;
    for (int axis = 0; axis < 3; axis++) {
        const given *use = all->formulas[axis].use;
        def->formulas[axis] = !use ? NULL : use->file ? lowered(use->text) : use->text;
        formulas_in_file |= use && use->file;
    }
    for (int i = 0; i < EVENT_ACTIONS; i++)
        if (all->conditions[i].use && all->conditions[i].use->file)
            def->conditions[i] = lowered(all->conditions[i].text);
    for (size_t i = 0; i < settings->count; i++) {
        assignment *setting = &settings->items[i];
        if (kind->takes_formulas && (settings->sources[i]->file || formulas_in_file))
            setting->name = lowered(setting->name);
        respell(setting, names);
    }
}

static _Noreturn void refuse_name(const scene *world, const scene_error *error, const given *use)
{
    const char *name = error->culprit->name;
    const problems all = known_problems();
    words owners = {0};
    for (size_t i = 0; i < all.count; i++) {
        const slot_names names = sb_names_of(all.items[i]);
        if (sb_slot_named(&names, name) >= 0)
            APPEND(owners.items, owners.count, all.items[i]->name);
    }
    const words names = names_in(&world->names, 0, SLOTS - 1);
    refuse_option(use, "%s%s\nIt has: %s", error->message,
                  owners.count ? text_of("; that belongs to %s", join(owners, ", ")) : suggestion(name, names),
                  join(names, " "));
}

static _Noreturn void refuse_formula(const scene *world, const char *model_text, const sb_formula_error *error,
                                     const given *use)
{
    enum { CONTEXT = 45 };
    const size_t start = error->offset > CONTEXT ? error->offset - CONTEXT : 0;
    const char *before = printable(copy_text(use->text + start, error->offset - start));
    const char *word = copy_text(use->text + error->offset, smaller(error->length, CONTEXT));
    words names = split(model_text ? "t pi " FUNCTION_NAMES : "x y z vx vy vz " RESERVED_NAMES " " FUNCTION_NAMES, ' ');
    if (model_text)
        add_defined_names(model_text, &names);
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        if (world->names.of[slot])
            APPEND(names.items, names.count, world->names.of[slot]);
    const char *hint = "";
    if (model_text && strstr(error->message, "unknown") && strchr(word, '\'')) {
        hint = "; only a variable of second order has a velocity. For another's rate, write its formula, or name it as "
               "a helper";
    } else if (strstr(error->message, "unknown")) {
        hint = suggestion(word, names);
        if (!*hint && !strstr(error->message, "function") && world->problem->takes_formulas)
            hint = text_of("; give it a value with --set %s=VALUE", word);
    }
    refuse_option(use, "%s%s%s\n    %s%s\n    %*s", error->message, *word ? text_of(": '%s'", printable(word)) : "",
                  hint, before, shortened(use->text + error->offset, CONTEXT), (int)width_of(before) + 1, "^");
}

static _Noreturn void refuse_scene(const scene *world, const scene_error *error, const options *all,
                                   const assignment_list *settings)
{
    const char *message = error->message;
    switch (error->cause) {
    case SCENE_BAD_SETTING: break;
    case SCENE_UNKNOWN_NAME: refuse_name(world, error, settings->sources[error->culprit - settings->items]);
    case SCENE_BAD_CONDITION:
        refuse_formula(world, all->scenario ? all->scenario->model_text : NULL, &error->formula,
                       all->conditions[error->formula.axis].use);
    case SCENE_BAD_FORMULA: refuse_formula(world, NULL, &error->formula, all->formulas[error->formula.axis].use);
    case SCENE_BAD_MODEL: refuse_model(all->scenario, error, settings);
    case SCENE_FORMULA_MISSING: message = "custom needs a formula in --ax, --ay or --az, such as --ax '-x'"; break;
    case SCENE_FORMULA_UNWANTED:
        message = text_of("--ax, --ay and --az belong to the problem custom, not to %.60s", world->problem->name);
        break;
    }
    if (error->culprit)
        refuse_option(settings->sources[error->culprit - settings->items], "%s", message);
    fail(EXIT_BAD_INPUT, "%s%s", all->scenario ? text_of("%s: ", all->scenario->path) : "", message);
}

static void add_assignments(const assignment_list *from, assignment_list *all)
{
    for (size_t i = 0; i < from->count; i++) {
        if (all->count == MAX_ASSIGNMENTS)
            refuse_option(from->sources[i], "there are more settings than the limit of %d", MAX_ASSIGNMENTS);
        all->sources[all->count] = from->sources[i];
        all->formulas[all->count] = from->formulas[i];
        all->items[all->count++] = from->items[i];
    }
}

assignment_list assignments_of(const options *all)
{
    assignment_list settings = {.items = keep(MAX_ASSIGNMENTS, sizeof(assignment)),
                                .sources = keep(MAX_ASSIGNMENTS, sizeof(given *)),
                                .formulas = keep(MAX_ASSIGNMENTS, sizeof(char *))};
    if (all->scenario) {
        add_assignments(&all->scenario->set, &settings);
        add_assignments(&all->scenario->vary, &settings);
    }
    add_assignments(&all->set, &settings);
    add_assignments(&all->vary, &settings);
    return settings;
}

assignment_list read_scene(const problem *kind, const options *all, scene *world)
{
    assignment_list settings = assignments_of(all);
    scene_def def = {.problem = kind, .assignments = settings.items, .assignment_count = settings.count};
    def.model_text = all->scenario ? all->scenario->model_text : NULL;
    for (int axis = 0; axis < 3; axis++)
        def.formulas[axis] = all->formulas[axis].text;
    for (int i = 0; i < EVENT_ACTIONS; i++)
        def.conditions[i] = all->conditions[i].text;
    if (!def.model_text)
        settle_letter_case(kind, all, &settings, &def);
    const words used = compute_settings(&settings, def.model_text != NULL);

    scene_error error;
    const sb_status status = sb_scene_create(&def, world, &error);
    if (status == SB_INVALID)
        refuse_scene(world, &error, all, &settings);
    require(status);
    if (world->model) {
        check_model_names(world, all->scenario, &settings, used);
        return settings;
    }

    const char *used_in_file = join(used, " ");
    /* --set friction replaces a file's c, for one, and a formula has by then read the old c. */
    for (int slot = 0; slot < SLOTS; slot++)
        if (world->names.of[slot] && list_has_word(used_in_file, world->names.of[slot]) &&
            !is_given(world->particles, slot))
            fail(EXIT_BAD_INPUT,
                 "a formula in [set] uses %s, which the command line gives in another way; set %s itself",
                 world->names.of[slot], world->names.of[slot]);
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        if (world->unused & SLOT_BIT(slot) && !list_has_word(used_in_file, world->names.of[slot]))
            note("warning: no formula uses '%s'%s", world->names.of[slot],
                 suggestion(world->names.of[slot], names_in(&world->names, SLOT_X, SLOT_REST_SPEED)));
    return settings;
}
