/* Keeps a thread's lanes full. All of them make an attempt together; one that has finished is refilled at once from a
 * queue, so a particle that needs many steps holds up no other. */
#include "integrators/adaptive/lanes.h"

/* A run that has taken this many attempts is tested for stiffness, and again after each as many more. One test can be
 * fooled by a short episode, so it takes a few in a row. */
enum { CHECK_INTERVAL = 500, STIFF_CHECKS = 3 };

void sb_start_lane(solver_thread *thread, size_t index)
{
    const sb_job job = lane_job(thread, &thread->working, index, thread->solver->group);
    (void)thread->attempts->start(thread->attempts, &job);
    thread->estimator_is_new = true;
}

void sb_attempt(solver_thread *thread, size_t count)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    sb_job job = lane_job(thread, working, 0, count);
    if (thread->estimator) {
        double next_h = 0;
        job.t = get_lane(solver, working, LANE_T, 0);
        job.h = real_round(solver->precision, get_lane(solver, working, LANE_NEXT_T, 0) - job.t);
        const double error =
            thread->estimator->attempt(thread->estimator, &job, thread->results, thread->estimator_is_new, &next_h);
        set_lane(solver, working, LANE_ERROR, 0, error);
        set_lane(solver, working, LANE_GIVEN_H, 0, next_h);
        thread->estimator_is_new = false;
    }
    (void)thread->attempts->step(thread->attempts, &job);
}

static size_t claim_particles(sb_solver *solver, size_t count)
{
    size_t first;
#ifdef _OPENMP
#pragma omp atomic capture
#endif
    {
        first = solver->unclaimed;
        solver->unclaimed += count;
    }
    return first;
}

/* Returns false when there are no more particles. Shared lanes choose their first steps here, many at once. */
static bool fill_queue(solver_thread *thread)
{
    sb_solver *solver = thread->solver;
    const lane_block *queue = &thread->queue;
    const size_t first = thread->queued_first = thread->queued_next = claim_particles(solver, queue->width);
    thread->queued_end = smaller(first + queue->width, solver->count);
    if (first >= solver->count)
        return false;

    const size_t count = thread->queued_end - first;
    copy_elements(solver, state_size(solver->shape), queue->arrays, 0, solver->arrays, first, count);
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (queue->each[i])
            memcpy((void *)queue->each[i], real_at(solver->force.each[i], solver->precision, first),
                   count * real_size(solver->precision));
    for (size_t i = 0; i < count; i += solver->group) {
        const particle_record *record = &solver->records[first + i];
        set_lane(solver, queue, LANE_T, i, record->t);
        set_lane(solver, queue, LANE_STOP, i, sb_next_stop(thread, first + i, record->t));
        set_lane(solver, queue, LANE_WISH, i, record->wish);
        set_lane(solver, queue, LANE_REJECTED, i, 0);
    }
    const sb_job job = lane_job(thread, queue, 0, count);
    if (solver->shares_lanes)
        (void)thread->attempts->start(thread->attempts, &job);
    return true;
}

/* Puts the next particle that has further to go into a lane. Returns false if there is none. */
static bool load_lane(solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    size_t particle;
    do {
        if (thread->queued_next >= thread->queued_end && !fill_queue(thread))
            return false;
        particle = thread->queued_next;
        thread->queued_next += solver->group;
    } while (solver->records[particle].status != SB_OK || !(solver->records[particle].t < solver->goal));

    copy_elements(solver, solver->lane_arrays, thread->working.arrays, index, thread->queue.arrays,
                  particle - thread->queued_first, solver->group);
    const uint64_t first_check =
        solver->tolerance.max_steps < CHECK_INTERVAL ? solver->tolerance.max_steps : CHECK_INTERVAL;
    thread->lanes[index] =
        (lane){particle, thread->attempts_made, thread->attempts_made + first_check, thread->force->evaluations, 0};
    if (!solver->shares_lanes) {
        thread->held = NULL;
        if (thread->walls)
            sb_forget_contacts(thread->walls);
        sb_start_lane(thread, index);
    }
    return true;
}

/* The count in the lane is a real number, which f32 holds exactly only up to 2^24, so it is moved out now and then. */
static void collect_rejections(solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    const uint64_t rejected = (uint64_t)get_lane(solver, &thread->working, LANE_REJECTED, index);
    particle_record *record = &solver->records[thread->lanes[index].particle];
    record->rejected += rejected;
    record->steps -= rejected;
    set_lane(solver, &thread->working, LANE_REJECTED, index, 0);
}

static void unload_lane(solver_thread *thread, size_t index, sb_status status)
{
    const sb_solver *solver = thread->solver;
    const lane *done = &thread->lanes[index];
    const uint64_t attempts = thread->attempts_made - done->loaded_at;
    particle_record *record = &solver->records[done->particle];
    collect_rejections(thread, index);
    copy_elements(solver, state_size(solver->shape), solver->arrays, done->particle, thread->working.arrays, index,
                  solver->group);
    record->t = get_lane(solver, &thread->working, LANE_T, index);
    record->wish = get_lane(solver, &thread->working, LANE_WISH, index);
    record->steps += attempts;
    record->evaluations += solver->shares_lanes
                               ? solver->start_evaluations + attempts * solver->attempt_evaluations
                               : (thread->force->evaluations - done->evaluations_before) / solver->group;
    record->status = status;
}

/* Stiffness is a failure only if the run would spend its steps at this rate. One that can finish is let finish. */
static sb_status check_progress(solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    lane *running = &thread->lanes[index];
    const uint64_t left = solver->tolerance.max_steps - (thread->attempts_made - running->loaded_at);
    const double needed = (solver->goal - get_lane(solver, &thread->working, LANE_T, index)) /
                          get_lane(solver, &thread->working, LANE_WISH, index);
    const bool stiff = !solver->is_implicit && needed > (double)left && sb_step_is_stiff(thread, index);
    running->stiff_checks = stiff ? running->stiff_checks + 1 : 0;
    running->next_check += left < CHECK_INTERVAL ? left : CHECK_INTERVAL;
    collect_rejections(thread, index);
    return running->stiff_checks == STIFF_CHECKS ? SB_STIFF : left == 0 ? SB_TOO_MANY_STEPS : SB_OK;
}

/* Sees to a lane that may need it. Returns whether its run has ended, and if so how. */
static bool has_ended(solver_thread *thread, size_t index, sb_status *status)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    while (get_lane(solver, working, LANE_ATTENTION, index) != 0) {
        const double t = get_lane(solver, working, LANE_T, index);
        *status = t < get_lane(solver, working, LANE_STOP, index) ? SB_STEP_VANISHED : SB_OK;
        if (*status != SB_OK || t >= solver->goal)
            return true;
        sb_cross_jump(thread, index);
        solver->records[thread->lanes[index].particle].evaluations +=
            solver->shares_lanes ? solver->start_evaluations : 0;
    }
    *status = thread->attempts_made == thread->lanes[index].next_check ? check_progress(thread, index) : SB_OK;
    return *status != SB_OK;
}

/* Ends the lane's run, and fills it with the next particle, or else with the last lane's. */
static void replace_lane(solver_thread *thread, size_t index, sb_status status)
{
    const sb_solver *solver = thread->solver;
    unload_lane(thread, index, status);
    if (load_lane(thread, index))
        return;
    thread->active--;
    thread->lanes[index] = thread->lanes[thread->active];
    copy_elements(solver, solver->lane_arrays, thread->working.arrays, index, thread->working.arrays, thread->active,
                  solver->group);
}

/* The first lane from `index` on that asks for attention, or `active`. It runs for every attempt, so it is kept tight.
 */
static size_t find_attention(const solver_thread *thread, size_t index)
{
    const sb_solver *solver = thread->solver;
    const void *attention = thread->working.arrays[solver->first_array[LANE_ATTENTION]];
    const size_t active = thread->active;
    const sb_precision precision = solver->precision;
    while (index < active && real_get(attention, precision, index) == 0)
        index++;
    return index;
}

/* A lane that has been refilled is looked at again. No lane's next check is due before `soonest_check`. */
static void tend_lanes(solver_thread *thread)
{
    const bool visits_all = thread->attempts_made == thread->soonest_check;
    sb_status status = SB_OK;
    for (size_t i = 0; (i = visits_all ? i : find_attention(thread, i)) < thread->active;) {
        if (has_ended(thread, i, &status))
            replace_lane(thread, i, status);
        else
            i++;
    }
    for (size_t i = 0; visits_all && i < thread->active; i++)
        if (i == 0 || thread->lanes[i].next_check < thread->soonest_check)
            thread->soonest_check = thread->lanes[i].next_check;
}

/* Lanes past the active ones fill up the last registers. They go on with copies, whose results nobody reads. */
void sb_evolve(solver_thread *thread)
{
    const sb_solver *solver = thread->solver;
    const size_t lanes = thread->working.width / solver->group;
    thread->queued_next = thread->queued_end = 0;
    for (thread->active = 0; thread->active < lanes && load_lane(thread, thread->active);)
        thread->active++;
    for (size_t i = thread->active; i > 0 && i < lanes; i++)
        copy_elements(solver, solver->lane_arrays, thread->working.arrays, i, thread->working.arrays, 0, 1);

    thread->soonest_check = thread->attempts_made;
    for (sb_status status = SB_OK;;) {
        tend_lanes(thread);
        if (thread->active == 0)
            return;
        thread->attempts_made++;
        if (!thread->fixed)
            sb_attempt(thread, solver->shares_lanes ? round_up(thread->active, solver->block) : solver->group);
        else if (!sb_attempt_watched(thread, &status))
            replace_lane(thread, 0, status);
    }
}
