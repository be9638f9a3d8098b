/* Which moments of a run with fixed steps an observer sees: steps, stops, or the events of --at. */
#include "cli/base/progress.h"
#include "cli/foreign/exec.h"
#include "cli/studies/tracer.h"

/* Particle-steps between two reports of progress. */
enum { WORK_PER_REPORT = 1 << 18 };

/* Shows each group at the end of the step, or at its stop if that came after the time last shown. */
static void show_step(const tracer *run, uint64_t step, double last_shown)
{
    const double t = time_after(&run->plan, step);
    const size_t size = group_size(run->world);
    if (run->running)
        sb_simulation_read(run->running, run->states);
    for (size_t first = 0; first < run->world->count; first += size) {
        const double stop = run->stop_times ? run->stop_times[first] : HUGE_VAL;
        if (stop * (1 - 4 * DBL_EPSILON) > t)
            show_moment(run, first, size, step, t, step == run->plan.steps);
        else if (stop * (1 - 4 * DBL_EPSILON) > last_shown || (stop == 0 && last_shown < 0))
            show_moment(run, first, size, step_at(&run->plan, stop), stop, true);
    }
}

static bool all_stopped(const tracer *run, uint64_t step)
{
    if (run->running)
        return run->running->stopped == run->world->count;
    return run->stop_times && time_after(&run->plan, step) > run->asked->trial.truth.duration;
}

static sb_status advance(tracer *run, uint64_t from, uint64_t to)
{
    const uint64_t stretch = WORK_PER_REPORT / run->world->count + (run->stop_times ? 1 : 64);
    const double duration = run->asked->trial.truth.duration;
    sb_status status = SB_OK;
    while (from < to && status == SB_OK && !all_stopped(run, from)) {
        const uint64_t next = run->running ? smaller(to, (from / stretch + 1) * stretch) : to;
        status = run->running ? sb_simulation_advance(run->running, &run->plan, from, next) : SB_OK;
        if (!run->watcher.last_only)
            show_events(run);
        if (next / stretch > from / stretch)
            show_progress(shortened(run->method->name, 40), fmin(1, time_after(&run->plan, next) / duration));
        from = next;
    }
    return status;
}

static sb_status show_steps(tracer *run)
{
    const uint64_t every = run->watcher.last_only ? run->plan.steps : run->watcher.every;
    double last_shown = -1;
    sb_status status = SB_OK;
    for (uint64_t step = 0, next = 0; status == SB_OK; step = next) {
        if (!run->watcher.last_only || step == run->plan.steps) {
            show_step(run, step, last_shown);
            last_shown = time_after(&run->plan, step);
            if (step == run->plan.steps || all_stopped(run, step))
                break;
        }
        next = smaller(run->plan.steps, step + every);
        status = advance(run, step, next);
    }
    return status;
}

static sb_status show_section(tracer *run)
{
    const event_listener listener = {keep_event, run};
    sb_status status = SB_OK;
    if (run->running) {
        run->running->listener = listener;
        status = advance(run, 0, run->plan.steps);
    } else {
        require_run(run->asked, NULL, sb_reference_events(&run->asked->trial.truth, listener));
    }
    show_events(run);
    return status;
}

sb_status trace(request *asked, const sb_method *method, double dt, observer watcher)
{
    const scene *world = &asked->trial.world;
    const sb_stepping how = stepping_with(asked, method);
    simulation running = {0};
    tracer run = begin_trace(asked, method, watcher);
    run.plan = schedule_for(asked, dt);
    run.running = method != &reference_method ? &running : NULL;
    sb_status status = run.running ? sb_simulation_create(world, &how, &running) : SB_OK;
    if (world->conditions[EVENT_STOP])
        run.stop_times = run.running ? running.stop_times : asked->trial.truth.stop_times;
    if (status == SB_OK)
        status = world->conditions[EVENT_AT] ? show_section(&run) : show_steps(&run);
    if (status == SB_OK)
        warn_of_events(&run);
    sb_simulation_destroy(&running);
    return status;
}

void trace_program(request *asked, const planned_run *run, observer watcher)
{
    const exec_path path = exec_path_at(asked, run->dt, run->rtol);
    reference *truth = &asked->trial.truth;
    for (size_t i = watcher.last_only ? path.count - 1 : 0; i < path.count; i++) {
        const exec_row *row = &path.rows[i];
        /* The program may skip rows, so this is the first at or past each multiple. */
        if (i > 0 && i + 1 < path.count && row->step / watcher.every == row[-1].step / watcher.every)
            continue;
        require_run(asked, NULL, sb_reference_seek(truth, row->t));
        watcher.see(watcher.self, &(moment){.method = run->method,
                                            .dt = run->dt,
                                            .rtol = run->rtol > 0 ? run->rtol : (double)NAN,
                                            .step = row->step,
                                            .t = row->t,
                                            .states = row->state,
                                            .truth = truth->states,
                                            .count = 1,
                                            .unknown = path.unknown});
    }
}
