#include "integrators/walls/contact.h"

#include <math.h>

bool sb_contact_create(contact *group, const sb_walls *walls, const integrator_setup *setup, integrator *method)
{
    evaluator *force = setup->force;
    const size_t size = group_of(force, setup->capacity);
    const size_t own = state_size(force->shape);
    const size_t results = (size_t)force->shape.velocities;
    const size_t arrays = own + method->carried;
    const size_t values = arrays * size;
    const size_t coordinates = (size_t)force->shape.positions * size;
    double *const states =
        alloc_lines((4 * values + results * size) * sizeof(double) + (arrays + own + results) * sizeof(void *) +
                    coordinates * (sizeof(bounds) + sizeof(hold) + sizeof(bool)));
    if (!states)
        return false;

    *group = (contact){.method = method,
                       .force = force,
                       .walls = walls,
                       .precision = force->precision,
                       .carries_for_any_h = setup->method->flags & SB_METHOD_CARRIES_FOR_ANY_H,
                       .size = size,
                       .arrays = arrays,
                       .coordinates = coordinates,
                       .values = values,
                       .from = states,
                       .to = states + values,
                       .trial = states + 2 * values,
                       .working = states + 3 * values,
                       .acceleration = states + 4 * values,
                       .bounds = (bounds *)(states + 4 * values + results * size),
                       .memory = states};
    void **const method_arrays = (void **)(group->bounds + coordinates);
    group->force_arrays = method_arrays + arrays;
    group->holds = (hold *)(group->force_arrays + own + results);
    group->pinned = (bool *)(group->holds + coordinates);
    for (size_t i = 0; i < arrays; i++)
        method_arrays[i] = real_at(group->working, force->precision, i * size);
    for (size_t i = 0; i < own + results; i++)
        group->force_arrays[i] =
            i < own ? method_arrays[i] : real_at(group->acceleration, force->precision, (i - own) * size);
    for (size_t i = 0; i < coordinates; i++)
        group->bounds[i] = bounds_of(walls, i / size);
    group->job = force_job(force, method_arrays, 0, size, 0);
    group->job.held_stride = size;
    return true;
}

static void load(contact *group, const double *state)
{
    for (size_t i = 0; i < group->values; i++)
        real_set(group->working, group->precision, i, state[i]);
}

static void unload(const contact *group, double *state)
{
    for (size_t i = 0; i < group->values; i++)
        state[i] = real_get(group->working, group->precision, i);
}

static void call(contact *group, sb_status (*function)(integrator *, const sb_job *), double t, double h)
{
    if (!function || group->status != SB_OK)
        return;
    group->job.t = t;
    group->job.h = h;
    group->job.held = group->any_pinned ? group->pinned : NULL;
    group->status = function(group->method, &group->job);
}

void sb_contact_try(contact *group, double s, double *state)
{
    load(group, group->from);
    if (!group->carries_for_any_h)
        call(group, group->method->start, group->t, s);
    call(group, group->method->step, group->t, s);
    unload(group, state);

    for (size_t i = 0; group->any_pinned && i < group->coordinates; i++) {
        if (group->pinned[i]) {
            state[i] = group->from[i];
            state[group->coordinates + i] = 0;
        }
    }
}

void sb_contact_restart(contact *group, double *state, double t, double h)
{
    if (!group->method->start)
        return;
    load(group, state);
    call(group, group->method->start, t, h);
    unload(group, state);
}

void sb_contact_feel(contact *group, const double *state, double t)
{
    const sb_job job =
        force_job(group->force, group->force_arrays, group->job.first, group->size, real_round(group->precision, t));
    load(group, state);
    sb_evaluate(group->force, TERM_ACCELERATION, &job);
}

double sb_contact_pressure(const contact *group, const double *state, size_t coordinate)
{
    const double a = real_get(group->acceleration, group->precision, coordinate);
    return state[coordinate] == group->bounds[coordinate].min ? -a : a;
}

/* An acceleration that was carried from before the wall took hold would push the stages into it. */
static void clear_carried_accelerations(contact *group)
{
    const integrator *method = group->method;
    double *carried = group->from + state_size(group->force->shape) * group->size;
    for (size_t k = 0; method->acceleration_of && k < method->carried; k++) {
        const int velocity = method->acceleration_of[k];
        for (size_t i = 0; velocity >= 0 && velocity < group->force->shape.positions && i < group->size; i++)
            if (group->pinned[(size_t)velocity * group->size + i])
                carried[k * group->size + i] = 0;
    }
}

bool sb_contact_pin(contact *group)
{
    const double *x = group->from;
    const double *v = group->from + group->coordinates;
    bool felt = false;
    group->any_pinned = false;
    for (size_t i = 0; i < group->coordinates; i++) {
        const bool resting = v[i] == 0 && (x[i] == group->bounds[i].min || x[i] == group->bounds[i].max);
        group->pinned[i] = resting && isfinite(x[i]) && group->holds[i] != HOLD_RELEASED;
        if (group->pinned[i] && group->holds[i] == HOLD_WHILE_PRESSED) {
            if (!felt)
                sb_contact_feel(group, group->from, group->t);
            felt = true;
            group->pinned[i] = sb_contact_pressure(group, group->from, i) >= 0;
        }
        group->any_pinned |= group->pinned[i];
    }
    if (group->any_pinned)
        clear_carried_accelerations(group);
    return group->any_pinned;
}

double sb_contact_rebound(const contact *group, double velocity)
{
    const sb_precision precision = group->precision;
    const double rebound = real_round(precision, -group->walls->restitution * velocity);
    return fabs(rebound) < group->walls->rest_speed || rebound == 0 ? 0 : rebound;
}

bool sb_contact_bounce(contact *group, double *state)
{
    double *v = state + group->coordinates;
    bool changed = false;
    for (size_t i = 0; i < group->coordinates; i++) {
        const bool low = state[i] <= group->bounds[i].min;
        if ((!low && !(state[i] >= group->bounds[i].max)) || !isfinite(state[i]))
            continue;
        const double wall = low ? group->bounds[i].min : group->bounds[i].max;
        changed |= state[i] != wall;
        state[i] = wall;
        if (low ? v[i] < 0 : v[i] > 0) {
            v[i] = sb_contact_rebound(group, v[i]);
            group->holds[i] = HOLD_WHILE_PRESSED;
            changed = true;
        }
    }
    return changed;
}
