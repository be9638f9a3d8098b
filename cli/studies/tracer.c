#include "cli/studies/tracer.h"

#include "cli/base/memory.h"

typedef struct kept_event {
    double t; /* NaN for none */
    size_t particle;
    uint64_t step, rejected;
    double states[]; /* of its group */
} kept_event;

uint64_t step_at(const schedule *plan, double t)
{
    uint64_t step = smaller(plan->steps, frame_at(plan->frames, t / plan->dt));
    while (step < plan->steps && time_after(plan, step) < t * (1 - 4 * DBL_EPSILON))
        step++;
    return step;
}

void show_moment(const tracer *run, size_t first, size_t count, uint64_t step, double t, bool is_last)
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

static kept_event *event_at(const tracer *run, size_t index)
{
    return (kept_event *)(void *)(run->events + index * run->event_size);
}

void keep_event(void *self, size_t particle, double t, const double *states)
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

void show_events(tracer *run)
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
        show_moment(run, event->particle, 1, event->step, event->t, false);
    }
    run->event_count = 0;
}

static const char *name_of(const tracer *run)
{
    return run->method != &reference_method ? printable(run->method->name) : "the true motion";
}

void warn_of_events(const tracer *run)
{
    if (!run->watcher.warns)
        return;
    if (run->world->conditions[EVENT_AT] && !run->has_events)
        note("warning: with %s, '%s' never turns from false to true, so there are no rows", name_of(run),
             shortened(run->asked->options.conditions[EVENT_AT].text, 60));
    warn_unstopped(run->asked, name_of(run), run->stop_times);
}

tracer begin_trace(request *asked, const sb_method *method, observer watcher)
{
    const scene *world = &asked->trial.world;
    return (tracer){.asked = asked,
                    .world = world,
                    .method = method,
                    .watcher = watcher,
                    .states = keep(world->count * state_size(world->shape), sizeof(double)),
                    .event_size = sizeof(kept_event) + group_size(world) * state_size(world->shape) * sizeof(double)};
}
