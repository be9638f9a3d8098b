/* Events on the true motion. Each group's path is cut into intervals that follow the condition's gap, and each interval
 * is screened and searched as a method's step is. */
#include "analysis/internal/closed_form.h"
#include "analysis/internal/simulation.h"
#include "analysis/reference/numerical.h"
#include "analysis/reference/paths.h"

/* The longest interval is t_end over this, which is no whole number so that it keeps step with no period. */
static const double FEWEST_INTERVALS = 23.606797749979;

/* Shares of the longest interval. A jump, as at a wall, is followed by none, and is crossed with the shortest. */
static const double FIRST_SHARE = 1.0 / 16, SHORTEST_SHARE = 1.0 / (1 << 22);

typedef struct scan {
    reference *truth;
    const condition *when;
    sb_force force;
    void *parameters;
    gap_meter *meter;
    size_t size;           /* of a group */
    gap_sample *from, *to; /* for each of its particles */
    double *states;

    size_t first, particle; /* the group's first particle, which is also its number; the one whose gap is sought */
    double t, knot;         /* where the interval starts, and where the solver's step around it ends */
    exact_path latest;      /* the closed form at the latest time; the reference's own stays at `t` */
    sb_status status;
} scan;

/* Puts the group's states at a time within the interval in `states`. */
static void look_at(scan *s, double t)
{
    reference *truth = s->truth;
    if (s->status != SB_OK)
        return;
    s->latest = truth->paths[s->first];
    s->status = truth->solver ? sb_numerical_peek(truth->solver, s->first, t, s->states)
                              : sb_exact_state(truth, s->first, &s->latest, t, s->states);
}

static double gap_after(void *self, double length)
{
    scan *s = self;
    look_at(s, s->t + length);
    const double *state = state_in(s->truth->world, s->states, s->particle);
    return s->status == SB_OK ? sb_gap_of(s->meter, state, s->first + s->particle, s->t + length) : (double)NAN;
}

/* Whether the trapezoid rule on the rates gives each gap's change, to 2% of that change and of the way left to 0. It
 * takes about 10 intervals to a period of a sine. */
static bool follows_gaps(const scan *s, double h)
{
    for (size_t i = 0; i < s->size; i++) {
        const gap_sample a = s->from[i];
        const gap_sample b = s->to[i];
        const double scale = h * (fabs(a.rate) + fabs(b.rate)) + fmin(fabs(a.gap), fabs(b.gap));
        if (fabs(b.gap - a.gap - h * (a.rate + b.rate) / 2) > 0.02 * scale)
            return false;
    }
    return true;
}

/* Samples the end of the next interval, which is at most `*h` long, and returns its time. */
static double choose_interval(scan *s, double until, double *h)
{
    reference *truth = s->truth;
    if (truth->solver && s->t >= s->knot)
        s->status = sb_numerical_next_knot(truth->solver, s->first, &s->knot, s->states);
    for (;;) {
        const double end = fmin(s->t + *h, truth->solver ? fmin(until, s->knot) : until);
        look_at(s, end);
        sb_sample_group(s->meter, s->states, s->first, end, end - s->t, s->to);
        if (s->status != SB_OK || follows_gaps(s, end - s->t) || *h <= SHORTEST_SHARE * truth->t_end / FEWEST_INTERVALS)
            return end;
        *h = fmin(*h, end - s->t) / 4;
    }
}

/* The time of the particle's event in the interval, or NaN. */
static double locate(scan *s, size_t particle, double end)
{
    const double h = end - s->t;
    if (!may_hold_event(s->from[particle], s->to[particle], h))
        return (double)NAN;
    s->particle = particle;
    const double length = sb_locate_event(
        &(event_search){s->when, s->from[particle], s->to[particle], h, DBL_EPSILON * end, gap_after, s});
    return length == h ? end : s->t + length;
}

/* An event is found to a rounding of its interval's end. Later intervals at most double the time, but the first may be
 * far too long. Returns the time of an event in its first eighth, or infinity. */
static double early_event(scan *s, double end)
{
    double earliest = HUGE_VAL;
    for (size_t i = 0; s->t == 0 && i < s->size; i++) {
        const double t = locate(s, i, end);
        earliest = t > 0 && t < end / 8 ? fmin(earliest, t) : earliest;
    }
    return earliest;
}

/* Tells the listener of the group's events up to `until`. Without a listener it ends at the first, leaves the states
 * there in `states`, and returns its time. Otherwise it returns infinity. */
static double scan_group(scan *s, size_t first, double until, event_listener listener)
{
    reference *truth = s->truth;
    const double longest = truth->t_end / FEWEST_INTERVALS;
    double h = FIRST_SHARE * longest;
    sb_rewind_group(truth, first);
    truth->reached[first] = HUGE_VAL;
    s->first = first;
    s->t = s->knot = 0;
    for (size_t i = 0; i < s->size; i++)
        memcpy(state_in(truth->world, s->states, i), start_state(truth->world, first + i),
               state_size(truth->world->shape) * sizeof(double));
    sb_sample_group(s->meter, s->states, first, 0, h / 64, s->from);
    for (size_t i = 0; i < s->size; i++)
        s->from[i] = as_first_sample(s->when, s->from[i]);

    while (s->t < until && s->status == SB_OK) {
        const double end = choose_interval(s, until, &h);
        const exact_path at_end = s->latest;
        double earliest = early_event(s, end);
        if (isfinite(earliest) && h > SHORTEST_SHARE * longest) {
            h = 1.5 * earliest;
            continue;
        }
        earliest = HUGE_VAL;
        for (size_t i = 0; i < s->size && s->status == SB_OK; i++) {
            const double t = locate(s, i, end);
            earliest = fmin(earliest, t);
            if (listener.hear && !isnan(t)) {
                look_at(s, t);
                listener.hear(listener.self, first + i, t, s->states);
            }
        }
        if (!listener.hear && earliest <= end) {
            look_at(s, earliest);
            return earliest;
        }
        truth->paths[first] = at_end;
        memcpy(s->from, s->to, s->size * sizeof *s->to);
        s->t = s->status == SB_OK ? end : s->t;
        h = fmin(2 * h, longest);
    }
    return HUGE_VAL;
}

static scan *begin_scan(reference *truth, event_action action, scan *s)
{
    const scene *world = truth->world;
    *s = (scan){.truth = truth, .when = world->conditions[action], .force = sb_scene_force(world, 0)};
    s->size = group_size(world);
    s->parameters = sb_vary_force(world, SB_F64, &s->force);
    s->meter = sb_gap_meter_create(s->when, &s->force, s->size, has_walls(world->particles));
    s->from = calloc(s->size, sizeof(gap_sample));
    s->to = calloc(s->size, sizeof(gap_sample));
    s->states = calloc(s->size, state_size(world->shape) * sizeof(double));
    s->status = s->parameters && s->meter && s->from && s->to && s->states ? SB_OK : SB_NO_MEMORY;
    return s;
}

static sb_status end_scan(scan *s)
{
    if (s->status == SB_NO_REFERENCE)
        s->truth->failure = (reference_failure){sb_numerical_failure(s->truth->solver), s->t};
    sb_gap_meter_destroy(s->meter);
    free(s->parameters);
    free(s->from);
    free(s->to);
    free(s->states);
    return s->status;
}

sb_status sb_find_stops(reference *truth)
{
    const scene *world = truth->world;
    if (!world->conditions[EVENT_STOP])
        return SB_OK;
    scan *s = begin_scan(truth, EVENT_STOP, &(scan){0});
    truth->duration = truth->t_end / 1024;
    for (size_t first = 0; first < world->count && s->status == SB_OK; first += s->size) {
        tell_progress(truth, first);
        const double t = scan_group(s, first, truth->t_end, (event_listener){0});
        for (size_t i = 0; i < s->size; i++)
            truth->stop_times[first + i] = t;
        memcpy(state_in(world, truth->stop_states, first), s->states,
               s->size * state_size(world->shape) * sizeof(double));
        truth->duration = fmax(truth->duration, fmin(t, truth->t_end));
    }
    return end_scan(s);
}

sb_status sb_reference_events(reference *truth, event_listener listener)
{
    scan *s = begin_scan(truth, EVENT_AT, &(scan){0});
    for (size_t first = 0; first < truth->world->count && s->status == SB_OK; first += s->size) {
        tell_progress(truth, first);
        (void)scan_group(s, first, fmin(truth->t_end, truth->stop_times[first]), listener);
    }
    return end_scan(s);
}
