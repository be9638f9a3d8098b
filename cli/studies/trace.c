/* Which moments of a run an observer sees: steps, stops, or the events of --at. */
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/studies/motion.h"

/* Particle-steps between two reports of progress. */
enum { WORK_PER_REPORT = 1 << 18 };

typedef struct kept_event {
    double t; /* NaN for none */
    size_t particle;
    double states[]; /* of its group */
} kept_event;

typedef struct tracer {
    request *asked;
    const scene *world;
    const sb_method *method;
    observer watcher;
    schedule plan;
    simulation *running;      /* NULL for the reference */
    const double *stop_times; /* NULL if nothing stops */
    double *states;

    /* Events that are yet to be shown; or, for an observer of last moments, each particle's latest. */
    char *events;
    size_t event_size, event_count, event_room;
    bool has_events;
} tracer;

/* The step within which, or at whose end, a time lies. */
static uint64_t step_at(const schedule *plan, double t)
{
    uint64_t step = smaller(plan->steps, frame_at(plan->frames, t / plan->dt));
    while (step < plan->steps && time_after(plan, step) < t * (1 - 4 * DBL_EPSILON))
        step++;
    return step;
}

/* The last moment of a run is held against the reference's last. */
static void show(const tracer *run, size_t first, size_t count, uint64_t step, double t, bool is_last)
{
    reference *truth = &run->asked->trial.truth;
    const size_t group = first - first % group_size(run->world);
    require_run(run->asked, NULL, sb_reference_seek_group(truth, group, is_last ? truth->t_end : t));
    const moment now = {.method = run->method,
                        .dt = run->plan.dt,
                        .step = step,
                        .t = t,
                        .states = run->running ? run->states : truth->states,
                        .truth = truth->states,
                        .first = first,
                        .count = count,
                        .outlasts_truth = !is_last && t > truth->stop_times[first]};
    run->watcher.see(run->watcher.self, &now);
}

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
            show(run, first, size, step, t, step == run->plan.steps);
        else if (stop * (1 - 4 * DBL_EPSILON) > last_shown || (stop == 0 && last_shown < 0))
            show(run, first, size, step_at(&run->plan, stop), stop, true);
    }
}

static kept_event *event_at(const tracer *run, size_t index)
{
    return (kept_event *)(void *)(run->events + index * run->event_size);
}

static void keep_event(void *self, size_t particle, double t, const double *states)
{
    tracer *run = self;
    run->has_events = true;
    const size_t index = run->watcher.last_only ? particle : run->event_count;
    if (index >= run->event_room) {
        run->event_room = 2 * index + 64;
        char *grown = keep(run->event_room, run->event_size);
        run->events = run->event_count ? memcpy(grown, run->events, run->event_count * run->event_size) : grown;
    }
    for (; run->event_count <= index; run->event_count++)
        event_at(run, run->event_count)->t = (double)NAN;
    event_at(run, index)->t = t;
    event_at(run, index)->particle = particle;
    memcpy(event_at(run, index)->states, states, run->event_size - sizeof(kept_event));
}

static int compare_events(const void *left, const void *right)
{
    const kept_event *a = left;
    const kept_event *b = right;
    return a->t != b->t ? (a->t < b->t ? -1 : 1) : (a->particle > b->particle) - (a->particle < b->particle);
}

static void show_events(tracer *run)
{
    if (!run->watcher.last_only && run->event_count > 0)
        qsort(run->events, run->event_count, run->event_size, compare_events);
    for (size_t i = 0; i < run->event_count; i++) {
        const kept_event *event = event_at(run, i);
        if (isnan(event->t))
            continue;
        const size_t group = event->particle - event->particle % group_size(run->world);
        memcpy(state_in(run->world, run->states, group), event->states, run->event_size - sizeof(kept_event));
        show(run, event->particle, 1, step_at(&run->plan, event->t), event->t, false);
    }
    run->event_count = 0;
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

static const char *name_of(const tracer *run)
{
    return run->running ? printable(run->method->name) : "the true motion";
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
    if (status == SB_OK && run->watcher.warns && !run->has_events)
        note("warning: with %s, '%s' never turns from false to true, so there are no rows", name_of(run),
             shortened(run->asked->options.conditions[EVENT_AT].text, 60));
    return status;
}

sb_status trace(request *asked, const sb_method *method, double dt, observer watcher)
{
    const scene *world = &asked->trial.world;
    const sb_stepping how = stepping_with(asked, method);
    simulation running = {0};
    tracer run = {.asked = asked,
                  .world = world,
                  .method = method,
                  .watcher = watcher,
                  .plan = schedule_for(asked, dt),
                  .running = method != &reference_method ? &running : NULL,
                  .states = keep(world->count * state_size(world->shape), sizeof(double)),
                  .event_size = sizeof(kept_event) + group_size(world) * state_size(world->shape) * sizeof(double)};
    sb_status status = run.running ? sb_simulation_create(world, &how, &running) : SB_OK;
    if (world->conditions[EVENT_STOP])
        run.stop_times = run.running ? running.stop_times : asked->trial.truth.stop_times;
    if (status == SB_OK)
        status = world->conditions[EVENT_AT] ? show_section(&run) : show_steps(&run);
    if (status == SB_OK && watcher.warns)
        warn_unstopped(asked, name_of(&run), run.stop_times);
    sb_simulation_destroy(&running);
    return status;
}
