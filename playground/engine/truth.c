/* A tolerance bounds the error of one step, and chaos magnifies that without limit. So a second run checks the first.
 * It has a looser tolerance, other steps, and a start that differs by about one step's error. The distance between the
 * two stands for the first one's error. */
#include "playground/engine/truth.h"

#include "analysis/internal/simulation.h"
#include "integrators/internal/solver.h"
#include "playground/engine/export.h"

/* Radau's order is lower, so it is asked for less. */
static const double EXPLICIT_RTOL = 1e-13, STIFF_RTOL = 1e-10, CHECK_FACTOR = 10;

/* As a share of the extent: a tenth of a pixel on a large screen. */
static const double LARGEST_UNCERTAINTY = 1e-4;

/* Steps beyond the two that each seek may need. A run that wants more is taken to be stiff. */
enum { STEPS_IN_ALL = 20000 };

/* A stiff motion's steps crowd into its start and its snaps, so that one seek may need a large share of them. */
enum { STEPS_IN_A_SEEK = 600, STIFF_STEPS_IN_A_SEEK = 4000 };

/* A race of fewer steps seeks further each time, and is allowed more in proportion. */
enum { USUAL_SEEKS = 1500 };

static sb_status start_run(const true_motion *truth, tight_run *run, double rtol)
{
    const scene *world = truth->world;
    const size_t size = state_size(world->shape);
    const sb_stepping how = {.method = sb_method_find(truth->is_stiff ? "radau5" : "dop853")};
    const sb_stepper_def def = sb_stepper_def_for(world, 0, &how);
    const double scale = distance_over(size, start_state(world, 0), NULL);
    /* A variable may matter while it is far smaller than the rest, as the first cases of an epidemic do. */
    const double usual = truth->is_stiff ? STIFF_STEPS_IN_A_SEEK : STEPS_IN_A_SEEK;
    const double most = fmin(usual * fmax(1, USUAL_SEEKS / fmax(1, (double)truth->planned_seeks)), STEPS_IN_ALL);
    const sb_tolerance tolerance = {
        .rtol = rtol, .atol = 1e-3 * rtol * (scale > 0 ? scale : 1), .max_steps = (uint64_t)most};
    void *arrays[MAX_STATE];
    for (size_t k = 0; k < size; k++)
        arrays[k] = &run->state[k];
    sb_solver_destroy(run->solver);
    run->solver = NULL;
    const sb_status status = sb_solver_create_over(&def, &tolerance, arrays, 1, SB_F64, NULL, NULL, &run->solver);
    if (status == SB_OK)
        sb_solver_restart(run->solver, truth->t);
    return status;
}

static sb_status start_runs(true_motion *truth)
{
    const double rtol = truth->is_stiff ? STIFF_RTOL : EXPLICIT_RTOL;
    const sb_status status = start_run(truth, &truth->fine, rtol);
    return status == SB_OK && truth->is_checked ? start_run(truth, &truth->check, CHECK_FACTOR * rtol) : status;
}

/* An edit or a slider may leave [exact] behind, and it knows nothing of walls. */
static bool is_solved_by_exact(const scene *world, double t_end)
{
    exact_fault fault;
    return has_closed_form(world) && !has_walls(world->particles) && sb_check_exact(world, t_end, &fault) == SB_OK;
}

sb_status begin_truth(const scene *world, const schedule *plan, true_motion *made)
{
    const double t_end = plan->t_end;
    *made = (true_motion){
        .world = world, .planned_seeks = plan->steps, .is_closed = !world->model || is_solved_by_exact(world, t_end)};
    if (made->is_closed) {
        /* A reference follows every impact up to its t_end at once, and a closed form is good beyond that too. */
        const sb_status status =
            sb_reference_create(world, REFERENCE_ANALYTIC, world->conditions[EVENT_STOP] ? t_end : 0, &made->closed);
        made->states = made->closed.states;
        return status;
    }
    made->states = made->fine.state;
    for (size_t k = 0; k < state_size(world->shape); k++) {
        made->fine.state[k] = start_state(world, 0)[k];
        const bool may_be_on_wall = k < walled_axes(world) && has_walls(world->particles);
        made->check.state[k] = made->fine.state[k] * (may_be_on_wall ? 1 : 1 - EXPLICIT_RTOL * (double)(1 + k % 3));
    }
    return start_runs(made);
}

sb_status begin_checking(true_motion *truth)
{
    truth->is_checked = true;
    return truth->is_closed ? SB_OK : start_runs(truth);
}

void end_truth(true_motion *truth)
{
    sb_reference_destroy(&truth->closed);
    sb_solver_destroy(truth->fine.solver);
    sb_solver_destroy(truth->check.solver);
}

static sb_status advance_runs(true_motion *truth, double t)
{
    sb_status status = sb_solver_advance(truth->fine.solver, t);
    if (status == SB_OK && truth->is_checked)
        status = sb_solver_advance(truth->check.solver, (truth->t + t) / 2);
    if (status == SB_OK && truth->is_checked)
        status = sb_solver_advance(truth->check.solver, t);
    const bool is_slow = sb_solver_get_report(truth->fine.solver, 0).steps > STEPS_IN_ALL + 2 * truth->seeks;
    return status == SB_OK && is_slow ? SB_TOO_MANY_STEPS : status;
}

static const char *follow_numerically(true_motion *truth, double t)
{
    const scene *world = truth->world;
    const tight_run before[] = {truth->fine, truth->check};
    truth->seeks++;
    sb_status status = advance_runs(truth, t);
    if ((status == SB_STIFF || status == SB_TOO_MANY_STEPS) && !truth->is_stiff) {
        truth->fine = before[0];
        truth->check = before[1];
        truth->is_stiff = true;
        status = start_runs(truth);
        status = status == SB_OK ? advance_runs(truth, t) : status;
    }
    if (status == SB_STEP_VANISHED)
        return "its steps shrink to nothing, as they do where a value jumps, becomes infinite or is not a number";
    if (status != SB_OK)
        return status == SB_TOO_MANY_STEPS ? "it needs too many steps" : sb_status_text(status);

    truth->t = t;
    if (!truth->is_checked)
        return NULL;
    truth->extent = fmax(truth->extent, state_distance(world->shape, truth->states, start_state(world, 0)));
    const double apart = state_distance(world->shape, truth->fine.state, truth->check.state);
    const double nudged = 100 * EXPLICIT_RTOL * state_distance(world->shape, truth->states, NULL);
    if (!(apart <= LARGEST_UNCERTAINTY * truth->extent + nudged && isfinite(apart)))
        return "a second run, from all but the same start, parts from it there";
    truth->uncertainty = fmax(truth->uncertainty, apart);
    return NULL;
}

static const char *follow_closed_form(true_motion *truth, double t)
{
    const scene *world = truth->world;
    const sb_status status = sb_reference_seek(&truth->closed, t);
    if (!world->model)
        return status == SB_OK ? NULL : sb_status_text(status);
    const double moved = state_distance(world->shape, truth->states, start_state(world, 0));
    if (status != SB_OK || !isfinite(moved))
        return "it is infinite there, or not a number";
    truth->extent = fmax(truth->extent, moved);
    return NULL;
}

void seek_truth(true_motion *truth, double t)
{
    if (truth->failure)
        return;
    truth->failure = TOO_MUCH_WORK;
    truth->failure = truth->is_closed ? follow_closed_form(truth, t) : follow_numerically(truth, t);
}
