#include "integrators/walls/contact.h"

#include <math.h>

#include "integrators/explicit.h"

contact *sb_contact_create(sb_engine *engine)
{
    const sb_plan *plan = engine->plan;
    const size_t n = plan->group;
    const size_t coordinates = 3 * n;
    const size_t values = step_array_count(plan->method) * n;
    contact *group = alloc_lines(sizeof(contact) + (4 * values + coordinates) * sizeof(double) +
                                 coordinates * (sizeof(hold) + sizeof(bool)));
    if (!group)
        return NULL;

    double *const states = (double *)(group + 1);
    group->walls = &plan->walls;
    group->coordinates = coordinates;
    group->values = values;
    group->from = states;
    group->to = states + values;
    group->trial = states + 2 * values;
    group->working = states + 3 * values;
    group->acceleration = states + 4 * values;
    group->holds = (hold *)(states + 4 * values + coordinates);
    group->pinned = (bool *)(group->holds + coordinates);
    group->step = (sb_step){
        .particles = particles_in_block(group->working, n, n, plan->precision),
        .scratch = engine->scratch,
        .workspace = engine->workspace,
        .method = plan->method,
        .coupled = plan->force.coupled,
        .ignores_velocity = plan->force.ignores_velocity,
        .accelerate = sb_accelerate,
        .engine = engine,
    };
    for (size_t i = 0; i < (size_t)plan->method->carried; i++)
        group->step.carried[i] = real_at(group->working, plan->precision, (STATE_ARRAYS + i) * n);
    return group;
}

static void load(contact *group, const double *state, double t, double h)
{
    const sb_precision precision = group->step.particles.precision;
    for (size_t i = 0; i < group->values; i++)
        real_set(group->working, precision, i, state[i]);
    group->step.t = t;
    group->step.h = h;
}

static void unload(const contact *group, double *state)
{
    const sb_precision precision = group->step.particles.precision;
    for (size_t i = 0; i < group->values; i++)
        state[i] = real_get(group->working, precision, i);
}

static void call(contact *group, sb_status (*function)(const sb_step *))
{
    if (!function || group->status != SB_OK)
        return;
    group->step.engine->pinned = group->any_pinned ? group->pinned : NULL;
    group->status = function(&group->step);
    group->step.engine->pinned = NULL;
}

void sb_contact_try(contact *group, double s, double *state)
{
    const sb_method *method = group->step.method;
    load(group, group->from, group->t, s);
    if (!(method->flags & SB_METHOD_CARRIES_FOR_ANY_H))
        call(group, method->start);
    call(group, method->step);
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
    if (!group->step.method->start)
        return;
    load(group, state, t, h);
    call(group, group->step.method->start);
    unload(group, state);
}

void sb_contact_feel(contact *group, const double *state, double t)
{
    const sb_particles *particles = &group->step.particles;
    void *a[3];
    for (size_t axis = 0; axis < 3; axis++)
        a[axis] = real_at(group->acceleration, particles->precision, axis * particles->count);
    load(group, state, t, group->step.h);
    sb_accelerate(&group->step, real_round(particles->precision, t), 0, particles, a);
}

double sb_contact_pressure(const contact *group, const double *state, size_t coordinate)
{
    const double a = real_get(group->acceleration, group->step.particles.precision, coordinate);
    return state[coordinate] == group->walls->min[contact_axis(group, coordinate)] ? -a : a;
}

bool sb_contact_pin(contact *group)
{
    const double *x = group->from;
    const double *v = group->from + group->coordinates;
    bool felt = false;
    group->any_pinned = false;
    for (size_t i = 0; i < group->coordinates; i++) {
        const size_t axis = contact_axis(group, i);
        const bool resting = v[i] == 0 && (x[i] == group->walls->min[axis] || x[i] == group->walls->max[axis]);
        group->pinned[i] = resting && isfinite(x[i]) && group->holds[i] != HOLD_RELEASED;
        if (group->pinned[i] && group->holds[i] == HOLD_WHILE_PRESSED) {
            if (!felt)
                sb_contact_feel(group, group->from, group->t);
            felt = true;
            group->pinned[i] = sb_contact_pressure(group, group->from, i) >= 0;
        }
        /* An acceleration carried from before the wall took hold would push the stages into it. */
        if (group->pinned[i] && group->step.method->start == sb_carry_acceleration)
            group->from[2 * group->coordinates + i] = 0;
        group->any_pinned |= group->pinned[i];
    }
    return group->any_pinned;
}

double sb_contact_rebound(const contact *group, double velocity)
{
    const sb_precision precision = group->step.particles.precision;
    const double rebound = real_round(precision, -group->walls->restitution * velocity);
    return fabs(rebound) < group->walls->rest_speed || rebound == 0 ? 0 : rebound;
}

bool sb_contact_bounce(contact *group, double *state)
{
    double *v = state + group->coordinates;
    bool changed = false;
    for (size_t i = 0; i < group->coordinates; i++) {
        const size_t axis = contact_axis(group, i);
        const bool low = state[i] <= group->walls->min[axis];
        if ((!low && !(state[i] >= group->walls->max[axis])) || !isfinite(state[i]))
            continue;
        const double wall = low ? group->walls->min[axis] : group->walls->max[axis];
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
