#include "analysis/events/scan.h"

#include "analysis/internal/simulation.h"

/* The longest interval is t_end over this, which is no whole number so that it keeps step with no period. */
static const double FEWEST_INTERVALS = 23.606797749979;

/* Shares of the longest interval. A jump, as at a wall, is followed by none, and is crossed with the shortest. */
static const double FIRST_SHARE = 1.0 / 16, SHORTEST_SHARE = 1.0 / (1 << 22);

void sb_scan_create(const scene *world, event_action action, double t_end, known_path path, event_scan *made)
{
    const size_t size = group_size(world);
    *made = (event_scan){.world = world,
                         .when = world->conditions[action],
                         .path = path,
                         .longest = t_end / FEWEST_INTERVALS,
                         .shortest = SHORTEST_SHARE * t_end / FEWEST_INTERVALS,
                         .force = sb_scene_force(world, 0)};
    made->parameters = sb_vary_force(world, SB_F64, &made->force);
    made->meter = sb_gap_meter_create(made->when, &made->force, size, has_walls(world->particles));
    made->from = calloc(size, sizeof(gap_sample));
    made->to = calloc(size, sizeof(gap_sample));
    made->states = calloc(size, state_size(world->shape) * sizeof(double));
    made->status = made->parameters && made->meter && made->from && made->to && made->states ? SB_OK : SB_NO_MEMORY;
}

void sb_scan_destroy(event_scan *s)
{
    sb_gap_meter_destroy(s->meter);
    free(s->parameters);
    free(s->from);
    free(s->to);
    free(s->states);
}

void sb_scan_group(event_scan *s, size_t first)
{
    const size_t size = group_size(s->world);
    s->first = first;
    s->t = 0;
    s->h = FIRST_SHARE * s->longest;
    for (size_t i = 0; i < size; i++)
        memcpy(state_in(s->world, s->states, i), start_state(s->world, first + i),
               state_size(s->world->shape) * sizeof(double));
    sb_sample_group(s->meter, s->states, first, 0, s->h / 64, s->from);
    for (size_t i = 0; i < size; i++)
        s->from[i] = as_first_sample(s->when, s->from[i]);
}

static void look_at(event_scan *s, double t)
{
    if (s->status == SB_OK)
        s->status = s->path.states_at(s->path.self, t, s->states);
}

static double gap_after(void *self, double length)
{
    event_scan *s = self;
    look_at(s, s->t + length);
    const double *state = state_in(s->world, s->states, s->particle);
    return s->status == SB_OK ? sb_gap_of(s->meter, state, s->first + s->particle, s->t + length) : (double)NAN;
}

/* Whether the trapezoid rule on the rates gives each gap's change, to 2% of that change and of the way left to 0. It
 * takes about 10 intervals to a period of a sine. */
static bool follows_gaps(const event_scan *s, double h)
{
    for (size_t i = 0; i < group_size(s->world); i++) {
        const gap_sample a = s->from[i];
        const gap_sample b = s->to[i];
        const double scale = h * (fabs(a.rate) + fabs(b.rate)) + fmin(fabs(a.gap), fabs(b.gap));
        if (fabs(b.gap - a.gap - h * (a.rate + b.rate) / 2) > 0.02 * scale)
            return false;
    }
    return true;
}

double sb_choose_interval(event_scan *s, double until)
{
    for (;;) {
        const double end = fmin(s->t + s->h, until);
        look_at(s, end);
        sb_sample_group(s->meter, s->states, s->first, end, end - s->t, s->to);
        if (s->status != SB_OK || follows_gaps(s, end - s->t) || s->h <= s->shortest)
            return end;
        s->h = fmin(s->h, end - s->t) / 4;
    }
}

/* The time of the particle's event in the interval, or NaN. */
static double locate(event_scan *s, size_t particle, double end)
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
static double early_event(event_scan *s, double end)
{
    double earliest = HUGE_VAL;
    for (size_t i = 0; s->t == 0 && i < group_size(s->world); i++) {
        const double t = locate(s, i, end);
        earliest = t > 0 && t < end / 8 ? fmin(earliest, t) : earliest;
    }
    return earliest;
}

double sb_search_interval(event_scan *s, double end, event_listener listener)
{
    double earliest = early_event(s, end);
    if (isfinite(earliest) && s->h > s->shortest) {
        s->h = 1.5 * earliest;
        return HUGE_VAL;
    }
    earliest = HUGE_VAL;
    for (size_t i = 0; i < group_size(s->world) && s->status == SB_OK; i++) {
        const double t = locate(s, i, end);
        earliest = fmin(earliest, t);
        if (listener.hear && !isnan(t)) {
            look_at(s, t);
            listener.hear(listener.self, s->first + i, t, s->states);
        }
    }
    if (!listener.hear && earliest <= end) {
        look_at(s, earliest);
        return earliest;
    }
    memcpy(s->from, s->to, group_size(s->world) * sizeof *s->to);
    s->t = s->status == SB_OK ? end : s->t;
    s->h = fmin(2 * s->h, s->longest);
    return HUGE_VAL;
}
