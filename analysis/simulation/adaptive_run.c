#include "analysis/internal/adaptive_run.h"

#include "analysis/events/scan.h"

/* A jump in the force at t_end is crossed without a step, from within this many epsilons of it. */
enum { NEAR_END_EPSILONS = 32 };

/* A method's path follows the equations only to its tolerance, so a gap that stays near 0 may follow its rate over no
 * interval at all. A step is therefore cut into about this many at most. */
enum { MOST_INTERVALS = 512 };

/* A guess at the length of a run that nobody watches. */
enum { USUAL_STEPS = 200 };

typedef struct adaptive_run {
    const scene *world;
    const sb_stepping *how;
    double t_end;
    adaptive_listener listener;
    adaptive_outcome *outcome;
    state_arrays particles;
    double *states;
    double *within; /* one group's, as the solver has them */
    event_scan scans[EVENT_ACTIONS];

    /* The solver at work. There is one for all, unless each particle has walls of its own. */
    sb_stepper_def def;
    sb_solver *solver;
    size_t offset; /* of its first particle */
    uint64_t attempts;
    bool is_compiled;

    size_t current; /* the first group that has not been seen to end */
    double stop_time;
    bool gave_up;
    const attempted_step *attempt;
    adaptive_step step;
} adaptive_run;

sb_tolerance sb_tolerance_of(const sb_stepping *how)
{
    const uint64_t max_steps = how->max_steps ? how->max_steps : sb_default_tolerance().max_steps;
    return (sb_tolerance){.rtol = how->rtol, .atol = how->atol, .max_steps = max_steps};
}

sb_status sb_create_solver(const sb_stepper_def *def, const sb_tolerance *tolerance, const state_arrays *all,
                           step_observer *observe, void *user, sb_solver **solver)
{
    *solver = NULL;
    void **arrays = array_addresses(all);
    const sb_status status =
        arrays ? sb_solver_create_over(def, tolerance, arrays, all->count, all->precision, observe, user, solver)
               : SB_NO_MEMORY;
    free(arrays);
    return status;
}

/* A solver keeps each place of the state together, and a scene each particle. */
static void transpose(const double *from, size_t rows, size_t columns, double *to)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            to[column * rows + row] = from[row * columns + column];
}

static sb_status states_at(void *self, double t, double *states)
{
    const adaptive_run *run = self;
    const attempted_step *attempt = run->attempt;
    const size_t places = state_size(run->world->shape);
    const bool is_inside = t < fmin(attempt->end, run->t_end);
    if (is_inside && sb_state_within_step(attempt, t - attempt->t, run->within) != SB_OK)
        for (size_t k = 0; k < places * attempt->size; k++)
            run->within[k] = (double)NAN;
    transpose(is_inside ? run->within : attempt->after, places, attempt->size, states);
    return SB_OK;
}

void sb_states_within(const adaptive_step *step, double t, double *states)
{
    (void)states_at(step->run, t, states);
}

static void begin_group(adaptive_run *run, size_t first)
{
    run->current = first;
    run->stop_time = HUGE_VAL;
    run->step = (adaptive_step){.first = first, .states = run->states, .run = run};
    for (event_scan *scan = run->scans; scan < run->scans + EVENT_ACTIONS && first < run->world->count; scan++)
        if (scan->when)
            sb_scan_group(scan, first);
}

static void end_group(adaptive_run *run)
{
    const scene *world = run->world;
    const size_t size = group_size(world);
    group_end end = {run->current, sb_solver_get_report(run->solver, run->current - run->offset),
                     isfinite(run->stop_time), run->states};
    if (end.report.status == SB_OK)
        end.report.t = fmin(run->stop_time, run->t_end);
    for (size_t i = end.first; i < end.first + size; i++)
        get_state(&run->particles, i, state_in(world, run->states, i));

    count_in_outcome(run->outcome, end.first, size, end.report);
    if (run->listener.end && !run->gave_up)
        run->listener.end(run->listener.self, &end);
    begin_group(run, end.first + size);
}

static void pass_on(void *self, size_t particle, double t, const double *states)
{
    const adaptive_run *run = self;
    run->listener.event(run->listener.self, &run->step, particle, t, states);
}

/* As sb_search_interval, for the whole of the latest step. */
static double scan_step(const adaptive_run *run, event_scan *scan, event_listener listener)
{
    const adaptive_step *step = &run->step;
    double event = HUGE_VAL;
    scan->shortest = fmax(fmin(step->end - step->t, scan->longest) / MOST_INTERVALS, 64 * DBL_EPSILON * step->end);
    while (scan->when && scan->t < step->end && isinf(event))
        event = sb_search_interval(scan, sb_choose_interval(scan, step->end), listener);
    return event;
}

static void look_for_events(adaptive_run *run)
{
    adaptive_step *step = &run->step;
    run->stop_time = scan_step(run, &run->scans[EVENT_STOP], (event_listener){0});
    if (isfinite(run->stop_time)) {
        step->end = run->stop_time;
        step->is_last = true;
        memcpy(state_in(run->world, run->states, step->first), run->scans[EVENT_STOP].states,
               run->attempt->size * state_size(run->world->shape) * sizeof(double));
    }
    if (run->listener.event)
        (void)scan_step(run, &run->scans[EVENT_AT], (event_listener){pass_on, run});
}

/* If the compiler fails, the interpreter goes on. */
static void compile_if_it_pays(adaptive_run *run, size_t particles, double steps)
{
    if (!run->how->compiler || !sb_compiling_pays(&run->def, particles, steps))
        return;
    (void)sb_solver_compile(run->solver, run->how->compiler);
    run->is_compiled = true;
}

static bool observe(void *self, attempted_step *attempt)
{
    adaptive_run *run = self;
    const size_t places = state_size(run->world->shape);
    while (run->current < run->offset + attempt->first)
        end_group(run);
    if (run->gave_up)
        return false;
    if (++run->attempts % 256 == 0 && !run->is_compiled)
        compile_if_it_pays(run, attempt->size, (double)run->attempts);

    adaptive_step *step = &run->step;
    double *states = state_in(run->world, run->states, step->first);
    run->attempt = attempt;
    step->number += attempt->accepted;
    step->t = attempt->t;
    step->end = fmin(attempt->end, run->t_end);
    step->accepted = attempt->accepted;
    step->is_last =
        step->accepted && step->end >= run->t_end * (1 - NEAR_END_EPSILONS * real_epsilon(run->how->precision));
    transpose(attempt->after, places, attempt->size, states);
    if (step->accepted)
        look_for_events(run);
    run->gave_up = run->listener.step && !run->listener.step(run->listener.self, step);
    if (isinf(run->stop_time))
        return !run->gave_up;
    transpose(states, attempt->size, places, attempt->after);
    attempt->end = step->end;
    return false;
}

static sb_status solve(adaptive_run *run, size_t first, size_t count)
{
    const scene *world = run->world;
    const sb_tolerance tolerance = sb_tolerance_of(run->how);
    const state_arrays some = slice_states(&run->particles, first, count);
    const bool is_watched = run->listener.step || run->scans[EVENT_STOP].when || run->scans[EVENT_AT].when ||
                            count == group_size(world) || has_walls(world->particles);
    run->def = sb_stepper_def_for(world, first, run->how);
    run->offset = first;
    run->is_compiled = false;
    void *parameters = count == world->count ? sb_vary_force(world, run->how->precision, &run->def.force) : NULL;
    const sb_status status =
        count == world->count && !parameters
            ? SB_NO_MEMORY
            : sb_create_solver(&run->def, &tolerance, &some, is_watched ? observe : NULL, run, &run->solver);
    if (status == SB_OK) {
        if (!is_watched)
            compile_if_it_pays(run, 1, (double)count * USUAL_STEPS / 16);
        (void)sb_solver_advance(run->solver, run->t_end);
        while (run->current < first + count)
            end_group(run);
    }
    sb_solver_destroy(run->solver);
    run->solver = NULL;
    free(parameters);
    return status;
}

static sb_status equip(adaptive_run *run)
{
    const scene *world = run->world;
    run->states = alloc_scene_states(world);
    run->within = calloc(group_size(world), state_size(world->shape) * sizeof(double));
    sb_status status = run->states && run->within
                           ? alloc_states(&run->particles, world->shape, world->count, run->how->precision)
                           : SB_NO_MEMORY;
    for (size_t i = 0; i < run->particles.count; i++)
        set_state(&run->particles, i, start_state(world, i));
    for (event_action action = 0; action < EVENT_ACTIONS && status == SB_OK; action++) {
        if (world->conditions[action])
            sb_scan_create(world, action, run->t_end, (known_path){states_at, run}, &run->scans[action]);
        status = run->scans[action].status;
    }
    return status;
}

sb_status sb_run_adaptively(const scene *world, const sb_stepping *how, double t_end, adaptive_listener listener,
                            adaptive_outcome *outcome)
{
    *outcome = (adaptive_outcome){0};
    adaptive_run run = {.world = world, .how = how, .t_end = t_end, .listener = listener, .outcome = outcome};
    sb_status status = isfinite(real_round(how->precision, t_end)) ? equip(&run) : SB_INVALID;
    if (status == SB_OK)
        begin_group(&run, 0);
    const size_t together = walls_vary(world) ? 1 : world->count;
    for (size_t first = 0; first < world->count && status == SB_OK; first += together)
        status = solve(&run, first, together);
    take_means(outcome, world->count);

    for (event_action action = 0; action < EVENT_ACTIONS; action++)
        sb_scan_destroy(&run.scans[action]);
    free(run.particles.block);
    free(run.states);
    free(run.within);
    return status;
}
