/* Events on the true motion. */
#include "analysis/events/scan.h"
#include "analysis/internal/closed_form.h"
#include "analysis/reference/numerical.h"
#include "analysis/reference/paths.h"

typedef struct true_scan {
    reference *truth;
    event_scan events;
    exact_path latest; /* the closed form at the latest time; the reference's own stays at the interval's start */
} true_scan;

static sb_status true_states_at(void *self, double t, double *states)
{
    true_scan *s = self;
    reference *truth = s->truth;
    const size_t first = s->events.first;
    s->latest = truth->paths[first];
    return truth->solver ? sb_numerical_peek(truth->solver, first, t, states)
                         : sb_exact_state(truth, first, &s->latest, t, states);
}

/* As sb_search_interval, for the group's path up to `until`. No interval passes the end of one of GSL's steps. */
static double scan_group(true_scan *s, size_t first, double until, event_listener listener)
{
    reference *truth = s->truth;
    event_scan *events = &s->events;
    sb_rewind_group(truth, first);
    truth->reached[first] = HUGE_VAL;
    sb_scan_group(events, first);
    for (double knot = truth->solver ? 0 : HUGE_VAL; events->t < until && events->status == SB_OK;) {
        if (events->t >= knot)
            events->status = sb_numerical_next_knot(truth->solver, first, &knot, events->states);
        const double end = sb_choose_interval(events, fmin(until, knot));
        const exact_path at_end = s->latest;
        const double event = sb_search_interval(events, end, listener);
        if (isfinite(event))
            return event;
        if (events->t == end)
            truth->paths[first] = at_end;
    }
    return HUGE_VAL;
}

static void begin_scan(reference *truth, event_action action, true_scan *s)
{
    *s = (true_scan){.truth = truth};
    sb_scan_create(truth->world, action, truth->t_end, (known_path){true_states_at, s}, &s->events);
}

static sb_status end_scan(true_scan *s)
{
    if (s->events.status == SB_NO_REFERENCE)
        s->truth->failure = (reference_failure){sb_numerical_failure(s->truth->solver), s->events.t};
    sb_scan_destroy(&s->events);
    return s->events.status;
}

sb_status sb_find_stops(reference *truth)
{
    const scene *world = truth->world;
    const size_t size = group_size(world);
    if (!world->conditions[EVENT_STOP])
        return SB_OK;
    true_scan s;
    begin_scan(truth, EVENT_STOP, &s);
    truth->duration = truth->t_end / 1024;
    for (size_t first = 0; first < world->count && s.events.status == SB_OK; first += size) {
        tell_progress(truth, first);
        const double t = scan_group(&s, first, truth->t_end, (event_listener){0});
        for (size_t i = 0; i < size; i++)
            truth->stop_times[first + i] = t;
        memcpy(state_in(world, truth->stop_states, first), s.events.states,
               size * state_size(world->shape) * sizeof(double));
        truth->duration = fmax(truth->duration, fmin(t, truth->t_end));
    }
    return end_scan(&s);
}

sb_status sb_reference_events(reference *truth, event_listener listener)
{
    true_scan s;
    begin_scan(truth, EVENT_AT, &s);
    for (size_t first = 0; first < truth->world->count && s.events.status == SB_OK; first += group_size(truth->world)) {
        tell_progress(truth, first);
        (void)scan_group(&s, first, fmin(truth->t_end, truth->stop_times[first]), listener);
    }
    return end_scan(&s);
}
