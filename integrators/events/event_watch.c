#include "integrators/internal/event_watch.h"

#include "integrators/stepping/plan.h"

/* Particles that are sampled at once, unless they are coupled. */
enum { WATCH_TILE = 256 };

/* One condition, as it was at the end of the latest step. */
typedef struct tracker {
    const condition *when;
    gap_meter *meter;
    gap_sample *samples; /* for each particle */
    gap_sample *fresh;   /* for a tile */
} tracker;

struct event_watch {
    sb_stepper *stepper;
    sb_precision precision;
    size_t size, arrays; /* of a state, without and with the carried values */
    size_t group, tile;
    tracker stop, at;
    bool has_begun;

    bool *stopped;
    double *stop_times;
    size_t running;

    /* The latest step. */
    double t, h, end;
    void *saved;    /* the arrays at its start, one after another */
    bool was_stale; /* the carried values among them had not been made */

    /* Trial steps have a worker of their own, so that they leave nothing behind in the run's. */
    worker trials;
    void *working; /* one group's arrays */
    void **working_arrays;
    double *states;
    size_t particle; /* whose gap is sought */
    gap_meter *meter;
    sb_status status;
};

static bool equip_tracker(const event_watch *watch, const condition *when, const sb_force *force, tracker *made)
{
    if (!when)
        return true;
    const size_t count = watch->stepper->count;
    *made = (tracker){when, sb_gap_meter_create(when, force, count, any_wall(&watch->stepper->walls)),
                      calloc(count, sizeof(gap_sample)), calloc(watch->tile, sizeof(gap_sample))};
    return made->meter && made->samples && made->fresh;
}

static sb_status equip(event_watch *watch, const event_watch_def *def)
{
    const size_t count = watch->stepper->count;
    watch->stopped = calloc(count, sizeof(bool));
    watch->stop_times = calloc(count, sizeof(double));
    watch->saved = alloc_lines(watch->arrays * count * real_size(watch->precision));
    watch->working = alloc_lines(watch->arrays * watch->group * real_size(watch->precision));
    watch->working_arrays = calloc(watch->arrays, sizeof(void *));
    watch->states = calloc(watch->size * watch->group, sizeof(double));
    if (!watch->stopped || !watch->stop_times || !watch->saved || !watch->working || !watch->working_arrays ||
        !watch->states || !equip_tracker(watch, def->stop, def->force, &watch->stop) ||
        !equip_tracker(watch, def->at, def->force, &watch->at))
        return SB_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        watch->stop_times[i] = HUGE_VAL;
    for (size_t k = 0; k < watch->arrays; k++)
        watch->working_arrays[k] = real_at(watch->working, watch->precision, k * watch->group);
    return sb_equip_worker(watch->stepper, &watch->trials);
}

sb_status sb_watch_create(sb_stepper *stepper, const event_watch_def *def, event_watch **made)
{
    const evaluator *force = stepper->workers->force;
    event_watch *watch = *made = alloc_lines(sizeof *watch);
    if (!watch)
        return SB_NO_MEMORY;
    *watch = (event_watch){.stepper = stepper,
                           .precision = force->precision,
                           .size = state_size(force->shape),
                           .arrays = state_size(force->shape) + stepper->workers->method->carried,
                           .group = group_of(force, stepper->count),
                           .tile = force->coupled ? stepper->count : smaller(stepper->count, WATCH_TILE),
                           .running = stepper->count};
    const sb_status status = equip(watch, def);
    if (status == SB_OK) {
        stepper->stopped = watch->stopped;
    } else {
        sb_watch_destroy(watch);
        *made = NULL;
    }
    return status;
}

static void free_tracker(tracker *one)
{
    sb_gap_meter_destroy(one->meter);
    free(one->samples);
    free(one->fresh);
}

void sb_watch_destroy(event_watch *watch)
{
    if (!watch)
        return;
    watch->stepper->stopped = NULL;
    sb_free_worker(&watch->trials);
    free_tracker(&watch->stop);
    free_tracker(&watch->at);
    free(watch->stopped);
    free(watch->stop_times);
    free(watch->saved);
    free(watch->working);
    free(watch->working_arrays);
    free(watch->states);
    free(watch);
}

const double *sb_watch_stop_times(const event_watch *watch)
{
    return watch->stop_times;
}

size_t sb_watch_running(const event_watch *watch)
{
    return watch->running;
}

sb_status sb_watch_retake(event_watch *watch, size_t particle, double s, double *states)
{
    const sb_stepper *stepper = watch->stepper;
    const sb_precision precision = watch->precision;
    const size_t first = particle - particle % watch->group;
    for (size_t k = 0; k < watch->arrays; k++)
        for (size_t i = 0; i < watch->group; i++)
            real_set(watch->working_arrays[k], precision, i,
                     real_get(watch->saved, precision, k * stepper->count + first + i));

    sb_job job = force_job(watch->trials.force, watch->working_arrays, first, watch->group, watch->t);
    job.h = s;
    const bool restart = watch->was_stale || !(stepper->method->flags & SB_METHOD_CARRIES_FOR_ANY_H);
    const sb_status status = real_round(precision, s) > 0 ? step_with_walls(&watch->trials, &job, restart) : SB_OK;
    for (size_t i = 0; i < watch->group; i++)
        for (size_t k = 0; k < watch->size; k++)
            states[i * watch->size + k] = real_get(watch->working_arrays[k], precision, i);
    return status;
}

static double gap_after(void *self, double s)
{
    event_watch *watch = self;
    if (watch->status == SB_OK)
        watch->status = sb_watch_retake(watch, watch->particle, s, watch->states);
    const double *state = watch->states + watch->particle % watch->group * watch->size;
    return watch->status == SB_OK ? sb_gap_of(watch->meter, state, watch->particle, watch->t + s) : (double)NAN;
}

/* How far into the step the particle has its event, or NaN. `to` is its sample at the end. */
static double locate(event_watch *watch, const tracker *one, size_t particle, gap_sample to)
{
    watch->particle = particle;
    watch->meter = one->meter;
    const double resolution = real_epsilon(watch->precision) * watch->h;
    return sb_locate_event(
        &(event_search){one->when, one->samples[particle], to, watch->h, resolution, gap_after, watch});
}

/* Leaves the group's states at the event in `states`, and returns the time. The end of the step is known already. */
static double visit_event(event_watch *watch, size_t first, double s)
{
    if (s < watch->h) {
        if (watch->status == SB_OK)
            watch->status = sb_watch_retake(watch, first, s, watch->states);
        return fmin(watch->t + s, watch->end);
    }
    for (size_t i = 0; i < watch->group; i++)
        for (size_t k = 0; k < watch->size; k++)
            watch->states[i * watch->size + k] = real_get(watch->stepper->arrays[k], watch->precision, first + i);
    return watch->end;
}

static void stop_group(event_watch *watch, size_t first, double s)
{
    const double t = visit_event(watch, first, s);
    for (size_t i = 0; i < watch->group; i++) {
        for (size_t k = 0; k < watch->size; k++)
            real_set(watch->stepper->arrays[k], watch->precision, first + i, watch->states[i * watch->size + k]);
        watch->stopped[first + i] = true;
        watch->stop_times[first + i] = t;
    }
    watch->running -= watch->group;
}

/* The group's fresh samples start at `offset`. */
static void examine_group(event_watch *watch, size_t first, size_t offset, event_listener listener)
{
    const tracker *stop = &watch->stop;
    const tracker *at = &watch->at;
    double length = HUGE_VAL;
    for (size_t i = 0; stop->when && i < watch->group; i++)
        if (may_hold_event(stop->samples[first + i], stop->fresh[offset + i], watch->h))
            length = fmin(length, locate(watch, stop, first + i, stop->fresh[offset + i]));
    for (size_t i = 0; at->when && listener.hear && i < watch->group; i++) {
        if (!may_hold_event(at->samples[first + i], at->fresh[offset + i], watch->h))
            continue;
        const double s = locate(watch, at, first + i, at->fresh[offset + i]);
        const double t = s <= length ? visit_event(watch, first, s) : 0;
        if (s <= length && watch->status == SB_OK)
            listener.hear(listener.self, first + i, t, watch->states);
    }
    if (length <= watch->h)
        stop_group(watch, first, length);
}

static void sample(const event_watch *watch, const tracker *one, size_t first, size_t count, double t, gap_sample *to)
{
    const sb_job job = {
        .arrays = watch->stepper->arrays, .offset = first, .count = count, .first = first, .t = t, .h = watch->h};
    if (one->when)
        sb_sample_gaps(one->meter, &job, watch->precision, to);
}

static void take_first_samples(const event_watch *watch, const tracker *one)
{
    sample(watch, one, 0, watch->stepper->count, watch->t, one->samples);
    for (size_t i = 0; one->when && i < watch->stepper->count; i++)
        one->samples[i] = as_first_sample(one->when, one->samples[i]);
}

static void keep_samples(const tracker *one, size_t first, size_t count)
{
    if (one->when)
        memcpy(one->samples + first, one->fresh, count * sizeof(gap_sample));
}

static void examine_tile(event_watch *watch, size_t first, size_t count, event_listener listener)
{
    sample(watch, &watch->stop, first, count, watch->end, watch->stop.fresh);
    sample(watch, &watch->at, first, count, watch->end, watch->at.fresh);
    for (size_t i = 0; i < count && watch->status == SB_OK; i += watch->group)
        if (!watch->stopped[first + i])
            examine_group(watch, first + i, i, listener);
    keep_samples(&watch->stop, first, count);
    keep_samples(&watch->at, first, count);
}

/* How many particles the tile has, or 0 if all of them have stopped. */
static size_t live_tile(const event_watch *watch, size_t first)
{
    const size_t count = smaller(watch->tile, watch->stepper->count - first);
    return memchr(watch->stopped + first, false, count) ? count : 0;
}

sb_status sb_watch_step(event_watch *watch, double t, double h, double end, event_listener listener)
{
    sb_stepper *stepper = watch->stepper;
    watch->t = t;
    watch->h = h;
    watch->end = end;
    watch->was_stale = stepper->carried_for_h == 0;
    if (!watch->has_begun) {
        take_first_samples(watch, &watch->stop);
        take_first_samples(watch, &watch->at);
        watch->has_begun = true;
    }
    for (size_t first = 0; first < stepper->count; first += watch->tile) {
        const sb_job tile = {.arrays = stepper->arrays,
                             .offset = first,
                             .count = live_tile(watch, first),
                             .saved = real_at(watch->saved, watch->precision, first)};
        save_arrays(&tile, watch->arrays, stepper->count, watch->precision);
    }

    watch->status = sb_stepper_step_frame(stepper, t, h);
    watch->trials.force->evaluations = 0;
    for (size_t first = 0; first < stepper->count && watch->status == SB_OK; first += watch->tile)
        examine_tile(watch, first, live_tile(watch, first), listener);
    /* Finding the stop is a part of the run's cost, as finding a wall is. */
    stepper->workers->force->evaluations += watch->trials.force->evaluations;
    return watch->status;
}
