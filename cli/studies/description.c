#include "cli/studies/description.h"

#include "cli/base/memory.h"
#include "cli/input/model_input.h"
#include "integrators/internal/arrays.h"

static void add(description *all, const char *label, const char *text)
{
    if (text && *text)
        APPEND(all->items, all->count, ((paragraph){label, text, false}));
}

static const char *order_text(const sb_method *method)
{
    if (method->order == 0)
        return "not declared";
    if (method->order_with_velocity == 0 || method->order_with_velocity == method->order)
        return text_of("%d, also when the force depends on velocity", method->order);
    return text_of("%d, but only %d when the force depends on velocity, as drag does", method->order,
                   method->order_with_velocity);
}

static const char *properties_text(const sb_method *method)
{
    words list = {0};
    if (method->flags & SB_METHOD_IMPLICIT)
        APPEND(list.items, list.count, "implicit");
    if (method->flags & SB_METHOD_SYMPLECTIC)
        APPEND(list.items, list.count, "symplectic for forces of position alone");
    if (method->flags & SB_METHOD_REVERSIBLE)
        APPEND(list.items, list.count, "time-reversible for such forces");
    if (method->carried > 0)
        APPEND(list.items, list.count, text_of("carries %d values for each particle between steps", method->carried));
    if (!has_precision(method->precisions, SB_F32))
        APPEND(list.items, list.count, "f64 only");
    return join(list, "; ");
}

description describe_method(const sb_method *method)
{
    description all = {0};
    add(&all, "aliases", join(split(method->aliases ? method->aliases : "", ' '), ", "));
    if (method->update)
        APPEND(all.items, all.count, ((paragraph){"update", method->update, true}));
    add(&all, "order", order_text(method));
    add(&all, "evaluations",
        method->evaluations ? text_of("%d of the force per step", method->evaluations) : "counted in each run");
    add(&all, "properties", properties_text(method));
    add(&all, "source", method->source);
    add(&all, "when to use", method->advice);
    return all;
}

const char *settings_text(const problem *kind, const scene *world)
{
    const slot_names names = world ? world->names : sb_names_of(kind);
    const setup first = world ? world->particles[0] : sb_default_setup(kind);
    words list = {0};
    for (int slot = 0; slot < (world ? SLOT_FRICTION : SLOTS); slot++) {
        const bool is_wall = slot >= SLOT_XMIN && slot <= SLOT_ZMAX;
        const bool of_walls = slot == SLOT_RESTITUTION || slot == SLOT_REST_SPEED;
        const double value = first.value[slot];
        if (world && names.of[slot] && world->varied & SLOT_BIT(slot))
            APPEND(list.items, list.count,
                   text_of("%s=%g..%g", names.of[slot], value, world->particles[world->count - 1].value[slot]));
        else if (names.of[slot] && (is_wall ? isfinite(value) : of_walls ? has_walls(&first) : value != 0))
            APPEND(list.items, list.count, text_of("%s=%.12g", names.of[slot], value));
    }
    return join(list, " ");
}

const char *acceleration_text(const problem *kind)
{
    return kind->takes_formulas
               ? "the formulas --ax, --ay and --az, in t x y z vx vy vz r speed and any names given with --set"
               : kind->acceleration;
}

static const char *start_text(const problem *kind)
{
    return kind->start && kind->bodies
               ? text_of("%s; --set moves body 0, and --vary with %zu values moves each", kind->start, kind->bodies)
               : kind->start;
}

static const char *range_text(const char *name, double first, double last)
{
    return first == last ? text_of("%s=%.12g", name, first) : text_of("%s=%g..%g", name, first, last);
}

static description describe_model(const scene *world, double t_end)
{
    const sb_model *system = world->model;
    const size_t last = world->count - 1;
    words starts = {0};
    words parameters = {0};
    for (size_t k = 0; k < state_size(world->shape); k++) {
        const size_t place = column_place(world->shape, k);
        APPEND(starts.items, starts.count,
               range_text(world->state_names[place], start_state(world, 0)[place], start_state(world, last)[place]));
    }
    for (const model_setting *each = system->settings; each < system->settings + system->setting_count; each++) {
        const int slot = each->role == ROLE_WALL ? SLOT_XMIN + each->place : each->slot;
        if (each->role == ROLE_WALL || (each->role == ROLE_PARAMETER && each->is_read))
            APPEND(parameters.items, parameters.count,
                   range_text(each->name, each->value, slot < 0 ? each->value : world->particles[last].value[slot]));
    }
    description all = {0};
    APPEND(all.items, all.count, ((paragraph){"equations", join(model_lines(world), "\n"), true}));
    add(&all, "start", join(starts, " "));
    add(&all, "parameters", join(parameters, " "));
    add(&all, "particles", world->count > 1 ? text_of("%zu", world->count) : NULL);
    add(&all, "t_end", text_of("%.12g", t_end));
    add(&all, "methods",
        world->shape.positions < world->shape.velocities
            ? "Runge-Kutta methods and ab2, since a variable is of first order"
            : NULL);
    return all;
}

description describe_problem(const problem *kind, const scene *world, double t_end)
{
    if (world && world->model)
        return describe_model(world, t_end);
    const slot_names names = sb_names_of(kind);
    words parameters = {0};
    for (int slot = 0; slot < SLOTS; slot++)
        if (names.of[slot] && (slot < SLOT_X || slot > SLOT_REST_SPEED))
            APPEND(parameters.items, parameters.count, names.of[slot]);
    const char *settings = settings_text(kind, world);

    description all = {0};
    add(&all, "acceleration", acceleration_text(kind));
    add(&all, "where",
        !kind->is_projectile ? NULL
        : names.of[SB_WX]    ? "gravity g = (gx, gy, gz), and wind w = (wx, wy, wz)"
                             : "gravity g = (gx, gy, gz)");
    add(&all, world ? "settings" : "defaults", *settings ? text_of("%s; the rest are 0", settings) : NULL);
    if (world && world->count > 1)
        add(&all, "particles", text_of("%zu", world->count));
    add(&all, "start", world ? NULL : start_text(kind));
    add(&all, "t_end", text_of("%.12g", t_end));
    if (world)
        return all;
    add(&all, "reference", kind->reference);
    add(&all, "parameters", join(parameters, " "));
    add(&all, "friction",
        names.of[SLOT_FRICTION] ? "the share of speed kept per unit time: another way to give c = -ln(friction)"
                                : NULL);
    add(&all, "also takes",
        "the start x y z vx vy vz; the walls xmin xmax ymin ymax zmin zmax, with restitution and rest_speed");
    return all;
}
