/* Attempts that something looks at, one by one: walls, which cut a step short at the first impact or release, and an
 * observer. */
#include "integrators/adaptive/lanes.h"

static void copy_lane(const sb_solver *solver, const lane_block *to, const lane_block *from)
{
    copy_elements(solver, solver->lane_arrays, to->arrays, 0, from->arrays, 0, solver->group);
}

/* Between a block's state and one in doubles. */
static void read_state(const sb_solver *solver, const lane_block *from, double *state)
{
    for (size_t e = 0; e < state_size(solver->shape) * solver->group; e++)
        state[e] = real_get(from->arrays[e / solver->group], solver->precision, e % solver->group);
}

static void write_state(const sb_solver *solver, const lane_block *to, const double *state)
{
    for (size_t e = 0; e < state_size(solver->shape) * solver->group; e++)
        real_set(to->arrays[e / solver->group], solver->precision, e % solver->group, state[e]);
}

static bool was_accepted(const solver_thread *thread)
{
    return get_lane(thread->solver, &thread->working, LANE_REJECTED, 0) ==
           get_lane(thread->solver, &thread->before, LANE_REJECTED, 0);
}

/* A particle at rest has no error, so its steps would grow until they leapt over the moment when the force lets go of
 * it. So the same step is first tried as if there were no wall, which makes the steps follow the force. */
static void attempt_while_held(solver_thread *thread, const bool *held)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    thread->held = NULL;
    sb_start_lane(thread, 0);
    sb_attempt(thread, solver->group);
    thread->held = held;
    if (!was_accepted(thread))
        return;
    const double free_wish = get_lane(solver, working, LANE_WISH, 0);
    copy_lane(solver, working, &thread->before);
    sb_start_lane(thread, 0);
    sb_attempt(thread, solver->group);
    set_lane(solver, working, LANE_WISH, 0, fmin(free_wish, get_lane(solver, working, LANE_WISH, 0)));
}

static sb_status attempt_between_walls(solver_thread *thread, attempted_step *step)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    sb_job job = lane_job(thread, working, 0, solver->group);
    job.t = step->t;
    const bool was_held = thread->held != NULL;
    const bool bounced = sb_begin_contact_step(thread->walls, &job, &thread->held);
    if (bounced || (was_held && !thread->held))
        sb_start_lane(thread, 0);
    copy_lane(solver, &thread->before, working);
    step->h = get_lane(solver, working, LANE_NEXT_T, 0) - step->t;
    if (thread->held)
        attempt_while_held(thread, thread->held);
    else
        sb_attempt(thread, solver->group);

    bool is_cut = false;
    const double whole = step->h;
    const sb_status status = was_accepted(thread) ? sb_end_contact_step(thread->walls, &job, &step->h, &is_cut) : SB_OK;
    if (is_cut) {
        set_lane(solver, working, LANE_T, 0,
                 step->h < whole ? step->t + step->h : get_lane(solver, working, LANE_T, 0));
        set_lane(solver, working, LANE_WISH, 0, get_lane(solver, &thread->before, LANE_WISH, 0));
    }
    if (is_cut || thread->held)
        sb_start_lane(thread, 0);
    return status;
}

bool sb_attempt_watched(solver_thread *thread, sb_status *status)
{
    const sb_solver *solver = thread->solver;
    const lane_block *working = &thread->working;
    double *const before = thread->states;
    double *const after = before + state_size(solver->shape) * solver->group;
    attempted_step step = {.first = thread->lanes->particle,
                           .size = solver->group,
                           .t = get_lane(solver, working, LANE_T, 0),
                           .before = before,
                           .after = after,
                           .thread = thread};
    *status = SB_OK;
    if (thread->walls) {
        *status = attempt_between_walls(thread, &step);
    } else {
        copy_lane(solver, &thread->before, working);
        step.h = get_lane(solver, working, LANE_NEXT_T, 0) - step.t;
        sb_attempt(thread, solver->group);
    }
    if (*status != SB_OK || !solver->observe)
        return *status == SB_OK;

    step.accepted = was_accepted(thread);
    step.end = step.accepted ? get_lane(solver, working, LANE_T, 0) : step.t + step.h;
    read_state(solver, &thread->before, before);
    read_state(solver, working, after);
    if (solver->observe(solver->user, &step))
        return true;
    write_state(solver, working, step.after);
    set_lane(solver, working, LANE_T, 0, step.end);
    return false;
}

sb_status sb_state_within_step(const attempted_step *step, double s, double *state)
{
    solver_thread *thread = step->thread;
    const sb_solver *solver = thread->solver;
    const uint64_t evaluations = thread->force->evaluations;
    sb_job job = lane_job(thread, &thread->trial, 0, solver->group);
    job.t = step->t;
    job.h = s;
    write_state(solver, &thread->trial, step->before);
    const sb_status status = s > 0 ? thread->fixed->step(thread->fixed, &job) : SB_OK;
    read_state(solver, &thread->trial, state);
    thread->force->evaluations = evaluations;
    return status;
}
