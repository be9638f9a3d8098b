/* Which moments of a run an observer sees: steps, stops, or the events of --at. */
#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/exec.h"
#include "cli/input/tolerance_input.h"
#include "cli/studies/motion.h"

/* Particle-steps between two reports of progress. */
enum { WORK_PER_REPORT = 1 << 18 };

typedef struct kept_event {
    double t; /* NaN for none */
    size_t particle;
    uint64_t step, rejected;
    double states[]; /* of its group */
} kept_event;

typedef struct tracer {
    request *asked;
    const scene *world;
    const sb_method *method;
    observer watcher;
    schedule plan;
    simulation *running;      /* NULL for the reference, and for adaptive steps */
    const double *stop_times; /* NULL if nothing stops */
    double *states;

    /* Events that are yet to be shown; or, for an observer of last moments, each particle's latest. */
    char *events;
    size_t event_size, event_count, event_room;
    bool has_events;

    /* Of the group that is taking adaptive steps. The plan is then that of the samples, if there are any. */
    double rtol;  /* 0 for fixed steps */
    size_t begun; /* particles whose start has been shown */
    uint64_t step, rejected, next_sample;
    double last_shown;
    double *own_stop_times;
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
                        .dt = run->rtol > 0 ? (double)NAN : run->plan.dt,
                        .rtol = run->rtol > 0 ? run->rtol : (double)NAN,
                        .step = step,
                        .rejected = run->rejected,
                        .t = t,
                        .states = run->method != &reference_method ? run->states : truth->states,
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
    event_at(run, index)->step = run->rtol > 0 ? run->step : step_at(&run->plan, t);
    event_at(run, index)->rejected = run->rejected;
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
        run->rejected = event->rejected;
        show(run, event->particle, 1, event->step, event->t, false);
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
    return run->method != &reference_method ? printable(run->method->name) : "the true motion";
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

static void warn_of_events(const tracer *run)
{
    if (!run->watcher.warns)
        return;
    if (run->world->conditions[EVENT_AT] && !run->has_events)
        note("warning: with %s, '%s' never turns from false to true, so there are no rows", name_of(run),
             shortened(run->asked->options.conditions[EVENT_AT].text, 60));
    warn_unstopped(run->asked, name_of(run), run->stop_times);
}

static tracer begin_trace(request *asked, const sb_method *method, observer watcher)
{
    const scene *world = &asked->trial.world;
    return (tracer){.asked = asked,
                    .world = world,
                    .method = method,
                    .watcher = watcher,
                    .states = keep(world->count * state_size(world->shape), sizeof(double)),
                    .event_size = sizeof(kept_event) + group_size(world) * state_size(world->shape) * sizeof(double)};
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

/* A curve gets at least this many pieces in a step, until there are so many steps that they are short anyway, and at
 * least that many in all. */
enum { PIECES_OF_STEP = 12, SMOOTHED_STEPS = 2000, PIECES_OF_RUN = 1000 };

static bool shows_steps(const tracer *run)
{
    return !run->watcher.last_only && !run->world->conditions[EVENT_AT];
}

/* `states` are every particle's, or NULL if the tracer's own hold the group's already. */
static void show_group(tracer *run, size_t first, double t, const double *states, bool is_last)
{
    const size_t size = group_size(run->world);
    if (states)
        memcpy(state_in(run->world, run->states, first), state_in(run->world, states, first),
               size * state_size(run->world->shape) * sizeof(double));
    show(run, first, size, run->step, t, is_last);
    run->last_shown = t;
}

static void begin_group(tracer *run, size_t first)
{
    if (first < run->begun)
        return;
    run->begun = first + group_size(run->world);
    run->step = run->rejected = 0;
    run->next_sample = run->watcher.every;
    run->last_shown = -1;
    for (size_t i = first; i < run->begun; i++)
        for (size_t k = 0; k < state_size(run->world->shape); k++)
            state_in(run->world, run->states, i)[k] =
                real_round(run->asked->how.precision, start_state(run->world, i)[k]);
    if (shows_steps(run))
        show_group(run, first, 0, NULL, false);
}

static void show_within(tracer *run, const adaptive_step *step, double t)
{
    sb_states_within(step, t, state_in(run->world, run->states, step->first));
    show_group(run, step->first, t, NULL, false);
}

static void show_samples(tracer *run, const adaptive_step *step)
{
    for (; run->next_sample < run->plan.steps; run->next_sample += run->watcher.every) {
        const double t = time_after(&run->plan, run->next_sample);
        if (step->is_last ? t >= step->end * (1 - 4 * DBL_EPSILON) : t > step->end)
            break;
        show_within(run, step, t);
    }
}

static void show_pieces(tracer *run, const adaptive_step *step)
{
    const double h = step->end - step->t;
    const int pieces = (int)fmax(step->number <= SMOOTHED_STEPS ? PIECES_OF_STEP : 1,
                                 fmin(1, h / run->asked->trial.truth.duration) * PIECES_OF_RUN);
    for (int i = 1; i < pieces; i++)
        show_within(run, step, step->t + h * i / pieces);
}

static bool see_step(void *self, const adaptive_step *step)
{
    tracer *run = self;
    begin_group(run, step->first);
    run->step = step->number;
    run->rejected += !step->accepted;
    if (!run->watcher.last_only)
        show_events(run);
    if (step->number % 256 == 1)
        show_progress(printable(run->method->name),
                      ((double)step->first + (double)group_size(run->world) * step->t / run->asked->trial.t_end) /
                          (double)run->world->count);
    if (!step->accepted || !shows_steps(run))
        return true;
    if (run->watcher.sample > 0) {
        show_samples(run, step);
        return true;
    }
    if (run->watcher.smooth)
        show_pieces(run, step);
    if (!step->is_last && step->number % run->watcher.every == 0)
        show_group(run, step->first, step->end, step->states, false);
    return true;
}

static void see_event(void *self, const adaptive_step *step, size_t particle, double t, const double *states)
{
    tracer *run = self;
    begin_group(run, step->first);
    run->step = step->number;
    keep_event(run, particle, t, states);
}

/* A group that cannot go on is shown where it got to. */
static void see_end(void *self, const group_end *end)
{
    tracer *run = self;
    begin_group(run, end->first);
    run->step = end->report.steps;
    run->rejected = end->report.rejected;
    for (size_t i = end->first; i < run->begun; i++)
        run->own_stop_times[i] = end->stopped ? end->report.t : HUGE_VAL;
    if (!run->world->conditions[EVENT_AT] && end->report.t > run->last_shown)
        show_group(run, end->first, end->report.t, end->states, end->report.status == SB_OK);
}

adaptive_outcome trace_adaptive(request *asked, const sb_method *method, double rtol, observer watcher)
{
    const scene *world = &asked->trial.world;
    const sb_stepping how = stepping_within(asked, method, rtol);
    tracer run = begin_trace(asked, method, watcher);
    run.rtol = rtol;
    run.stop_times = run.own_stop_times = keep(world->count, sizeof(double));
    if (watcher.sample > 0)
        run.plan = schedule_on(asked, NULL, watcher.sample);
    const bool needs_steps = shows_steps(&run) || world->conditions[EVENT_AT];
    const adaptive_listener listener = {needs_steps ? see_step : NULL, see_end, see_event, &run};
    adaptive_outcome outcome;
    require_run(asked, method, sb_run_adaptively(world, &how, asked->trial.t_end, listener, &outcome));
    show_events(&run);
    if (outcome.failures == 0)
        warn_of_events(&run);
    return outcome;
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
