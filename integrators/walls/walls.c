#include "integrators/walls/walls.h"

#include <math.h>

#include "integrators/walls/contact.h"

/* The nearest number of the precision that is not beyond the wall. */
static double round_inward(double wall, sb_precision precision, float inward)
{
    const double nearest = real_round(precision, wall);
    const bool beyond = inward > 0 ? nearest < wall : nearest > wall;
    return beyond ? (double)nextafterf((float)nearest, inward * INFINITY) : nearest;
}

sb_status sb_plan_walls(sb_plan *plan, const sb_walls *walls)
{
    plan->walls = *walls;
    plan->walls.restitution = real_round(plan->precision, walls->restitution);
    for (int axis = 0; axis < 3; axis++) {
        plan->walls.min[axis] = round_inward(walls->min[axis], plan->precision, 1);
        plan->walls.max[axis] = round_inward(walls->max[axis], plan->precision, -1);
        if (!(plan->walls.min[axis] < plan->walls.max[axis]))
            return SB_INVALID;
        plan->has_walls |= isfinite(plan->walls.min[axis]) || isfinite(plan->walls.max[axis]);
    }
    const bool valid = walls->restitution >= 0 && isfinite(walls->restitution) && walls->rest_speed >= 0 &&
                       (unsigned)walls->impact <= SB_IMPACT_REFLECT;
    return valid ? SB_OK : SB_INVALID;
}

static size_t saved_stride(const sb_plan *plan)
{
    return plan->force.coupled ? plan->group : SAVED_STRIDE;
}

bool sb_equip_for_walls(sb_engine *engine)
{
    const sb_plan *plan = engine->plan;
    engine->saved = alloc_lines(step_array_count(plan->method) * saved_stride(plan) * real_size(plan->precision));
    engine->contact = sb_contact_create(engine);
    return engine->saved && engine->contact;
}

static sb_status step_freely_and_save(const sb_step *step)
{
    sb_engine *engine = step->engine;
    const sb_plan *plan = engine->plan;
    if (plan->is_explicit && plan->kernels) {
        engine->save_to = engine->saved;
    } else {
        for (size_t i = 0; i < step_array_count(plan->method); i++)
            memcpy(real_at(engine->saved, plan->precision, i * saved_stride(plan)), step_array(step, i),
                   step->particles.count * real_size(plan->precision));
    }
    const sb_status status = plan->method->step(step);
    engine->save_to = NULL;
    return status;
}

/* Works out the step of the group that starts at the step's particle `offset`. Its size and precision are arguments so
 * that the commonest case gets its own code. */
static inline __attribute__((always_inline)) sb_status resolve_as(const sb_step *step, size_t offset, size_t n,
                                                                  sb_precision precision)
{
    sb_engine *engine = step->engine;
    const sb_plan *plan = engine->plan;
    const size_t arrays = step_array_count(plan->method);
    const size_t stride = saved_stride(plan);
    contact *group = engine->contact;

    for (size_t k = 0; k < arrays; k++) {
        for (size_t i = 0; i < n; i++) {
            group->from[k * n + i] = real_get(engine->saved, precision, k * stride + offset + i);
            group->to[k * n + i] = real_get(step_array(step, k), precision, offset + i);
        }
    }
    for (size_t i = 0; i < group->coordinates; i++)
        group->holds[i] = HOLD_WHILE_PRESSED;
    group->step.first = step->first + offset;
    group->t = step->t;
    group->status = SB_OK;

    engine->one_group = true;
    if (plan->walls.impact == SB_IMPACT_LOCATE)
        sb_locate_impacts(group, step->h);
    else
        sb_correct_after_step(group, step->h);
    engine->one_group = false;

    for (size_t k = 0; k < arrays; k++)
        for (size_t i = 0; i < n; i++)
            real_set(step_array(step, k), precision, offset + i, group->to[k * n + i]);
    return group->status;
}

static sb_status resolve(const sb_step *step, size_t offset)
{
    const sb_plan *plan = step->engine->plan;
    if (plan->group == 1 && plan->precision == SB_F64)
        return resolve_as(step, offset, 1, SB_F64);
    return resolve_as(step, offset, plan->group, plan->precision);
}

sb_status sb_step_between_walls(const sb_step *step)
{
    const sb_engine *engine = step->engine;
    const sb_plan *plan = engine->plan;
    sb_status status = step_freely_and_save(step);
    if (status != SB_OK || plan->force.coupled)
        return status == SB_OK ? resolve(step, 0) : status;

    const size_t count = step->particles.count;
    uint16_t suspects[WALL_TILE];
    const size_t suspect_count = (count == 1 ? plan->scalar_arrays : plan->arrays)
                                     ->screen(&plan->walls, engine->saved, &step->particles, step->h, suspects);
    for (size_t i = 0; i < suspect_count && status == SB_OK; i++)
        status = resolve(step, suspects[i]);
    return status;
}
