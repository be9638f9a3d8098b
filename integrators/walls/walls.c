#include "integrators/walls/walls.h"

#include <math.h>

#include "integrators/walls/events.h"
#include "integrators/walls/tile.h"

struct wall_solver {
    contact gathered;
    tile_stepper tile; /* unused under a coupled force */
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
    wall_solver *solver = alloc_lines(sizeof *solver);
    if (solver && sb_contact_create(&solver->gathered, walls, setup, method) &&
        (setup->force->coupled || sb_tile_stepper_create(&solver->tile, walls, setup, method)))
        return solver;
    sb_wall_solver_destroy(solver);
    return NULL;
}

void sb_wall_solver_destroy(wall_solver *solver)
{
    if (solver) {
        free(solver->gathered.memory);
        free(solver->tile.saved);
    }
    free(solver);
}

uint64_t sb_count_contacts(const wall_solver *solver)
{
    return solver->gathered.contacts;
}

/* Both copy a lane's part of the job's first `arrays`, from a state or to it. */
static inline void read_lane(const contact *all, size_t lane, const sb_job *job, size_t arrays, double *state)
{
    const size_t element = job->offset + (all->progress[lane].particle - job->first);
    const size_t size = all->size, width = all->width;
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < arrays; k++)
            state[(k * size + i) * width + lane] = real_get(job->arrays[k], all->precision, element + i);
}

static inline void write_lane(const contact *all, size_t lane, const sb_job *job, size_t arrays, const double *state)
{
    const size_t element = job->offset + (all->progress[lane].particle - job->first);
    const size_t size = all->size, width = all->width;
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < arrays; k++)
            real_set(job->arrays[k], all->precision, element + i, state[(k * size + i) * width + lane]);
}

/* Works on the gathered particles, and writes back each that finishes its step, until at most `most` are left. A
 * failure ends them all. */
static sb_status settle(contact *all, const sb_job *job, size_t most)
{
    all->status = SB_OK;
    while (all->count > most) {
        lane_set finished = all->walls->impact == SB_IMPACT_LOCATE ? sb_locate_next_impacts(all, job->t, job->h)
                                                                   : sb_correct_after_step(all, job->t, job->h);
        finished = all->status == SB_OK ? finished : lanes_in_use(all);
        FOR_EACH_BIT (lane, finished)
            write_lane(all, lane, job, all->arrays, all->to);
        if (finished)
            sb_contact_remove(all, finished);
    }
    return all->status;
}

static sb_status step_coupled(contact *all, const sb_job *job)
{
    const size_t lane = sb_contact_add(all, job->first, job->t);
    read_lane(all, lane, job, all->arrays, all->from);
    const sb_status status = all->method->step(all->method, job);
    read_lane(all, lane, job, all->arrays, all->to);
    if (status != SB_OK)
        all->count = 0;
    return status;
}

static sb_status gather(wall_solver *solver, const sb_job *job, size_t element)
{
    contact *all = &solver->gathered;
    /* Those that bounce many times stay on, and newcomers fill the lanes beside them. */
    const sb_status status = all->count == all->width ? settle(all, job, all->width * 3 / 4) : SB_OK;
    if (status != SB_OK)
        return status;
    const size_t lane = sb_contact_add(all, job->first + element, job->t);
    for (size_t k = 0, width = all->width; k < all->arrays; k++)
        all->from[k * width + lane] = real_get(solver->tile.saved, all->precision, k * SAVED_STRIDE + element);
    read_lane(all, lane, job, all->arrays, all->to);
    return SB_OK;
}

sb_status sb_begin_step_between_walls(wall_solver *solver, sb_job *job)
{
    contact *all = &solver->gathered;
    if (all->force->coupled)
        return step_coupled(all, job);
    tile_set unsettled;
    sb_status status = sb_step_tile(&solver->tile, job, &unsettled);
    if (status != SB_OK || is_empty(unsettled))
        return status;
    if (all->walls->impact != SB_IMPACT_LOCATE && !all->method->start) {
        sb_correct_in_place(all, job, &unsettled);
        return SB_OK;
    }
    for (size_t word = 0; word < TILE_WORDS; word++)
        FOR_EACH_BIT (bit, unsettled.word[word])
            status = status == SB_OK ? gather(solver, job, word * WORD_BITS + bit) : status;
    return status;
}

sb_status sb_finish_step_between_walls(wall_solver *solver, const sb_job *job)
{
    return solver->gathered.count > 0 ? settle(&solver->gathered, job, 0) : SB_OK;
}

void sb_forget_contacts(wall_solver *solver)
{
    contact *all = &solver->gathered;
    for (size_t i = 0; i < all->walled * all->width; i++)
        all->holds[i] = HOLD_WHILE_PRESSED;
}

bool sb_begin_contact_step(wall_solver *solver, const sb_job *job, const bool **held)
{
    contact *all = &solver->gathered;
    const size_t arrays = state_size(all->force->shape);
    all->count = 1;
    all->progress[0].particle = job->first;
    all->t[0] = job->t;
    all->status = SB_OK;
    read_lane(all, 0, job, arrays, all->from);
    const bool bounced = sb_contact_bounce(all, only(0), all->from) != 0;
    all->contacts += bounced;
    write_lane(all, 0, job, arrays, all->from);
    *held = sb_contact_pin(all) ? all->held : NULL;
    return bounced;
}

sb_status sb_end_contact_step(wall_solver *solver, const sb_job *job, double *length, bool *is_cut)
{
    contact *all = &solver->gathered;
    const size_t arrays = state_size(all->force->shape);
    read_lane(all, 0, job, arrays, all->to);
    all->length[0] = *length;
    *is_cut = *length > 0 && sb_find_events(all) != 0;
    *length = all->length[0];
    if (*is_cut && *length > 0)
        (void)sb_contact_bounce(all, only(0), all->to);
    if (!*is_cut)
        sb_forget_contacts(solver);
    all->contacts += *is_cut;
    write_lane(all, 0, job, arrays, *length > 0 ? all->to : all->from);
    return all->status;
}
