/* A request's settings as a baseline records them. */
#include <string.h>

#include "cli/base/memory.h"
#include "cli/check/baseline.h"
#include "cli/input/model_input.h"

/* The file keeps 15 digits, and a start derived by libm may differ in the last. */
static const double SAME = 1e-13;

static json_t *slot_as_json(const scene *world, int slot)
{
    if (!(world->varied & SLOT_BIT(slot)))
        return stored_number(world->particles->value[slot]);
    json_t *values = json_array();
    for (size_t i = 0; i < world->count; i++)
        json_array_append_new(values, stored_number(world->particles[i].value[slot]));
    return values;
}

/* What the slots leave out: the start, the parameters past the last slot, and the equations. Those go under their own
 * left sides, so that their order does not count, and a change is reported by name. */
static void add_model(json_t *set, const scene *world)
{
    for (size_t k = 0; k < state_size(world->shape); k++) {
        json_t *values = json_array();
        bool varies = false;
        for (size_t i = 0; i < world->count; i++)
            varies |= start_state(world, i)[k] != start_state(world, 0)[k];
        for (size_t i = 0; i < world->count && varies; i++)
            json_array_append_new(values, stored_number(start_state(world, i)[k]));
        json_object_set_new(set, world->state_names[k], varies ? values : stored_number(start_state(world, 0)[k]));
    }
    const sb_model *system = world->model;
    for (const model_setting *each = system->settings; each < system->settings + system->setting_count; each++)
        if (each->role == ROLE_PARAMETER && each->is_read && each->slot < 0)
            json_object_set_new(set, each->name, stored_number(each->value));
    const words lines = model_lines(world);
    const char *section = "";
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = join(split(printable(lines.items[i]), ' '), "");
        const size_t length = strcspn(line, "=");
        section = *line == '[' ? line : section;
        if (line[length])
            json_object_set_new(set, text_of("%s %s", section, copy_text(line, length)),
                                json_string(line + length + 1));
    }
}

/* The lengths over their mean. A long pattern goes by its count and a weighted sum, which any change is apt to move. */
static json_t *frames_as_json(const sb_frames *frames)
{
    json_t *lengths = json_array();
    double sum = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (frames->count <= MAX_LIST_LENGTH)
            json_array_append_new(lengths, stored_number(frames->lengths[i]));
        sum += frames->lengths[i] * frames->lengths[i] * sqrt((double)i + 1);
    }
    return frames->count <= MAX_LIST_LENGTH ? lengths
                                            : json_string(text_of("%zu frames, checksum %.10g", frames->count, sum));
}

/* The values in force, however they were given. What is zero, or has no effect, is left out, so that a parameter which
 * a later version adds leaves old baselines valid. */
json_t *settings_of(const request *asked)
{
    const scene *world = &asked->trial.world;
    const bool walled = has_walls(world->particles);
    json_t *set = json_object();
    for (int slot = 0; slot < SLOT_FRICTION; slot++) {
        const bool matters =
            slot >= SLOT_XMIN ? walled : world->particles->value[slot] != 0 || world->varied & SLOT_BIT(slot);
        if (world->names.of[slot] && matters)
            json_object_set_new(set, printable(world->names.of[slot]), slot_as_json(world, slot));
    }
    if (world->model)
        add_model(set, world);
    json_t *settings =
        json_pack("{s:s, s:o, s:s, s:s, s:o}", "problem", printable(world->problem->name), "t_end",
                  stored_number(asked->trial.t_end), "precision", choice_name(PRECISIONS, (int)asked->how.precision),
                  "math", choice_name(MATHS, (int)asked->how.math), "set", set);
    if (walled)
        json_object_set_new(settings, "impact", json_string(choice_name(IMPACTS, (int)asked->how.impact)));
    if (asked->how.snap > 0)
        json_object_set_new(settings, "snap", stored_number(asked->how.snap));
    if (asked->how.frames)
        json_object_set_new(settings, "frames", frames_as_json(asked->how.frames));
    const char *stop = asked->options.conditions[EVENT_STOP].text;
    if (stop)
        json_object_set_new(settings, "stop", json_string(join(split(printable(stop), ' '), "")));
    for (int axis = 0; axis < 3; axis++) {
        const given *formula = asked->options.formulas[axis].use;
        if (formula)
            json_object_set_new(settings, formula->name, json_string(join(split(printable(formula->text), ' '), "")));
    }
    return settings;
}

static bool same_number(const json_t *a, const json_t *b)
{
    return json_is_number(a) && json_is_number(b) &&
           fabs(json_number_value(a) - json_number_value(b)) <= SAME * fabs(json_number_value(b));
}

static bool same_value(const json_t *a, const json_t *b)
{
    if (!json_is_array(a) || json_array_size(a) != json_array_size(b))
        return same_number(a, b) || json_equal(a, b);
    for (size_t i = 0; i < json_array_size(a); i++)
        if (!same_number(json_array_get(a, i), json_array_get(b, i)))
            return false;
    return json_is_array(b);
}

static const char *value_text(const json_t *value)
{
    return value ? shortened(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)), 60) : "unset";
}

/* Of the members that are no objects. */
static const char *member_difference(json_t *before, json_t *now)
{
    json_t *names = json_object();
    json_object_update(names, before);
    json_object_update(names, now);
    for (void *member = json_object_iter(names); member; member = json_object_iter_next(names, member)) {
        const char *name = json_object_iter_key(member);
        const json_t *then = json_object_get(before, name);
        const json_t *value = json_object_get(now, name);
        if (!(json_is_object(then) && json_is_object(value)) && !same_value(then, value))
            return text_of("%s was %s, and is now %s", shortened(name, 60), value_text(then), value_text(value));
    }
    return NULL;
}

const char *settings_difference(json_t *before, json_t *now)
{
    const char *difference = member_difference(before, now);
    return difference ? difference : member_difference(json_object_get(before, "set"), json_object_get(now, "set"));
}
