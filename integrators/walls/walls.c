#include "integrators/walls/walls.h"

#include <math.h>

#include "integrators/runtime/isa.h"
#include "integrators/runtime/kernel_table.h"
#include "integrators/walls/events.h"

struct wall_solver {
    contact group;
    const isa_code *wide, *scalar;
    void *saved; /* a tile's arrays before its step */
    size_t saved_stride;
};

/* The nearest number of the precision that is not beyond the wall. */
static double round_inward(double wall, sb_precision precision, float inward)
{
    const double nearest = real_round(precision, wall);
    const bool beyond = inward > 0 ? nearest < wall : nearest > wall;
    return beyond ? (double)nextafterf((float)nearest, inward * INFINITY) : nearest;
}

sb_status sb_round_walls(const sb_walls *walls, sb_precision precision, sb_walls *rounded)
{
    *rounded = *walls;
    rounded->restitution = real_round(precision, walls->restitution);
    for (int axis = 0; axis < 3; axis++) {
        rounded->min[axis] = round_inward(walls->min[axis], precision, 1);
        rounded->max[axis] = round_inward(walls->max[axis], precision, -1);
        if (!(rounded->min[axis] < rounded->max[axis]))
            return SB_INVALID;
    }
    const bool valid = walls->restitution >= 0 && isfinite(walls->restitution) && walls->rest_speed >= 0 &&
                       (unsigned)walls->impact <= SB_IMPACT_REFLECT;
    return valid ? SB_OK : SB_INVALID;
}

wall_solver *sb_wall_solver_create(const sb_walls *walls, const integrator_setup *setup, integrator *method)
{
    const sb_precision precision = setup->force->precision;
    wall_solver *solver = alloc_lines(sizeof *solver);
    if (!solver || !sb_contact_create(&solver->group, walls, setup, method)) {
        free(solver);
        return NULL;
    }
    solver->wide = sb_find_isa_code(setup->kernels->recipe.isa, precision);
    solver->scalar = sb_find_isa_code(SB_ISA_SCALAR, precision);
    solver->saved_stride = setup->force->coupled ? solver->group.size : SAVED_STRIDE;
    solver->saved = alloc_lines(solver->group.arrays * solver->saved_stride * real_size(precision));
    if (solver->saved)
        return solver;
    sb_wall_solver_destroy(solver);
    return NULL;
}

void sb_wall_solver_destroy(wall_solver *solver)
{
    if (solver) {
        free(solver->group.memory);
        free(solver->saved);
    }
    free(solver);
}

uint64_t sb_count_contacts(const wall_solver *solver)
{
    return solver->group.contacts;
}

static sb_status step_freely_and_save(const wall_solver *solver, sb_job job)
{
    const contact *group = &solver->group;
    job.saved = solver->saved;
    if (!group->method->saves || group->force->coupled) {
        save_arrays(&job, group->arrays, solver->saved_stride, group->precision);
        job.saved = NULL;
    }
    return group->method->step(group->method, &job);
}

/* Works out the step of the group that starts at the job's element `offset`. Its size and precision are arguments so
 * that the commonest case gets its own code. */
static inline __attribute__((always_inline)) sb_status resolve_as(wall_solver *solver, const sb_job *job, size_t offset,
                                                                  size_t n, sb_precision precision)
{
    contact *group = &solver->group;
    for (size_t k = 0; k < group->arrays; k++) {
        for (size_t i = 0; i < n; i++) {
            group->from[k * n + i] = real_get(solver->saved, precision, k * solver->saved_stride + offset + i);
            group->to[k * n + i] = real_get(job->arrays[k], precision, job->offset + offset + i);
        }
    }
    for (size_t i = 0; i < group->coordinates; i++)
        group->holds[i] = HOLD_WHILE_PRESSED;
    group->job.first = job->first + offset;
    group->t = job->t;
    group->status = SB_OK;

    if (group->walls->impact == SB_IMPACT_LOCATE)
        sb_locate_impacts(group, job->h);
    else
        sb_correct_after_step(group, job->h);

    for (size_t k = 0; k < group->arrays; k++)
        for (size_t i = 0; i < n; i++)
            real_set(job->arrays[k], precision, job->offset + offset + i, group->to[k * n + i]);
    return group->status;
}

static sb_status resolve(wall_solver *solver, const sb_job *job, size_t offset)
{
    if (solver->group.size == 1 && solver->group.precision == SB_F64)
        return resolve_as(solver, job, offset, 1, SB_F64);
    return resolve_as(solver, job, offset, solver->group.size, solver->group.precision);
}

static void screen(const wall_solver *solver, const sb_job *job, uint64_t *touched)
{
    const sb_precision precision = solver->group.precision;
    const size_t positions = (size_t)solver->group.force->shape.positions;
    for (size_t k = 0; k < positions; k++) {
        const bounds wall = solver->group.bounds[k];
        if (isinf(wall.min) && isinf(wall.max))
            continue;
        const walled_axis axis = {real_at(solver->saved, precision, k * SAVED_STRIDE),
                                  real_at(solver->saved, precision, (positions + k) * SAVED_STRIDE),
                                  real_at(job->arrays[k], precision, job->offset),
                                  real_at(job->arrays[positions + k], precision, job->offset),
                                  wall.min,
                                  wall.max};
        (job->count == 1 ? solver->scalar : solver->wide)->screen(&axis, job->count, job->h, touched);
    }
}

sb_status sb_step_between_walls(wall_solver *solver, const sb_job *job)
{
    sb_status status = step_freely_and_save(solver, *job);
    if (status != SB_OK || solver->group.force->coupled)
        return status == SB_OK ? resolve(solver, job, 0) : status;

    uint64_t touched[WALL_TILE / 64] = {0};
    screen(solver, job, touched);
    for (size_t word = 0; word < COUNT_OF(touched); word++)
        for (uint64_t bits = touched[word]; bits && status == SB_OK; bits &= bits - 1)
            status = resolve(solver, job, 64 * word + (size_t)__builtin_ctzll(bits));
    return status;
}

static void exchange_state(const contact *group, const sb_job *job, double *state, bool into_job)
{
    for (size_t e = 0; e < state_size(group->force->shape) * group->size; e++) {
        void *array = job->arrays[e / group->size];
        if (into_job)
            real_set(array, group->precision, job->offset + e % group->size, state[e]);
        else
            state[e] = real_get(array, group->precision, job->offset + e % group->size);
    }
}

void sb_forget_contacts(wall_solver *solver)
{
    for (size_t i = 0; i < solver->group.coordinates; i++)
        solver->group.holds[i] = HOLD_WHILE_PRESSED;
}

bool sb_begin_contact_step(wall_solver *solver, const sb_job *job, const bool **held)
{
    contact *group = &solver->group;
    group->job.first = job->first;
    group->t = job->t;
    group->status = SB_OK;
    exchange_state(group, job, group->from, false);
    const bool bounced = sb_contact_bounce(group, group->from);
    group->contacts += bounced;
    exchange_state(group, job, group->from, true);
    *held = sb_contact_pin(group) ? group->pinned : NULL;
    return bounced;
}

sb_status sb_end_contact_step(wall_solver *solver, const sb_job *job, double *length, bool *is_cut)
{
    contact *group = &solver->group;
    exchange_state(group, job, group->to, false);
    *is_cut = sb_find_event(group, length);
    if (*is_cut && *length > 0)
        (void)sb_contact_bounce(group, group->to);
    if (!*is_cut)
        sb_forget_contacts(solver);
    group->contacts += *is_cut;
    exchange_state(group, job, *length > 0 ? group->to : group->from, true);
    return group->status;
}
