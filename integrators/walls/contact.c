#include "integrators/walls/contact.h"

#include <math.h>

#include "integrators/internal/real.h"
#include "integrators/runtime/kernel_table.h"

/* Hands out parts of `memory`, each from the start of a cache line. Without any, it only adds up their sizes. */
static void *take(char *memory, size_t *used, size_t bytes)
{
    const size_t at = *used;
    *used += round_up(bytes, CACHE_LINE);
    return memory ? memory + at : NULL;
}

/* Returns the bytes that it needs. */
static size_t lay_out(contact *all, char *memory)
{
    const size_t own = state_size(all->force->shape);
    const size_t results = (size_t)all->force->shape.velocities;
    const size_t row_bytes = all->width * real_size(all->precision);
    size_t used = 0;
    all->from = take(memory, &used, all->rows * all->width * sizeof(double));
    all->to = take(memory, &used, all->rows * all->width * sizeof(double));
    all->trial = take(memory, &used, all->rows * all->width * sizeof(double));
    all->pressure = take(memory, &used, all->walled * all->width * sizeof(double));
    all->holds = take(memory, &used, all->walled * all->width * sizeof(hold));
    all->pinned = take(memory, &used, all->walled * sizeof(lane_set));
    all->bounds = take(memory, &used, all->walled * sizeof(bounds));
    all->held = take(memory, &used, all->coordinates * all->width * sizeof(bool));
    FOR_EACH_BIT (i, all->varying)
        all->each[i] = take(memory, &used, row_bytes);
    all->job_arrays = take(memory, &used, all->arrays * sizeof(void *));
    all->force_arrays = take(memory, &used, (own + results) * sizeof(void *));
    all->working = take(memory, &used, (all->arrays + results) * all->size * row_bytes);
    /* The three states take turns as `trial`, and a job reaches that one by its offset. */
    char *const first = all->precision == SB_F64 ? (char *)all->from : all->working;
    for (size_t i = 0; memory && i < all->arrays; i++)
        all->job_arrays[i] = first + i * all->size * row_bytes;
    for (size_t i = 0; memory && i < own + results; i++)
        all->force_arrays[i] = (char *)all->working + (i < own ? i : all->arrays + i - own) * all->size * row_bytes;
    return used;
}

bool sb_contact_create(contact *all, const sb_walls *walls, const integrator_setup *setup, integrator *method)
{
    evaluator *force = setup->force;
    const size_t size = group_of(force, setup->capacity);
    const size_t arrays = state_size(force->shape) + method->carried;
    const bool has_lanes = method->takes_own_times && !force->coupled && setup->capacity > 1;
    *all = (contact){.method = method,
                     .force = force,
                     .walls = walls,
                     .precision = force->precision,
                     .carries_for_any_h = setup->method->flags & SB_METHOD_CARRIES_FOR_ANY_H,
                     .solves = !is_explicit(setup->kernels->recipe.method),
                     .size = size,
                     .arrays = arrays,
                     .rows = arrays * size,
                     .coordinates = (size_t)force->shape.positions * size,
                     .width = has_lanes ? MOST_LANES : 1,
                     .register_lanes = setup->kernels->lanes,
                     .varying = has_lanes ? setup->kernels->recipe.varying : 0};
    for (size_t k = 0; k < (size_t)force->shape.positions; k++)
        all->walled = has_wall(bounds_of(walls, k)) ? (k + 1) * size : all->walled;
    all->memory = alloc_lines(lay_out(all, NULL));
    if (!all->memory)
        return false;
    lay_out(all, all->memory);
    for (size_t i = 0; i < all->walled; i++)
        all->bounds[i] = bounds_of(walls, i / size);
    all->job = force_job(force, all->job_arrays, 0, size, 0);
    all->job.held_stride = size * all->width;
    return true;
}

static void gather_parameters(contact *all, size_t lane)
{
    FOR_EACH_BIT (i, all->varying)
        real_set(all->each[i], all->precision, lane,
                 real_get(all->force->force->each[i], all->precision, all->progress[lane].particle));
}

size_t sb_contact_add(contact *all, size_t particle, double t)
{
    const size_t lane = all->count++;
    all->progress[lane] = (progress){.particle = particle, .last_flight = HUGE_VAL};
    all->t[lane] = t;
    for (size_t i = 0; i < all->walled; i++)
        all->holds[i * all->width + lane] = HOLD_WHILE_PRESSED;
    gather_parameters(all, lane);
    return lane;
}

void sb_contact_remove(contact *all, lane_set lanes)
{
    const size_t width = all->width;
    lane_set staying = lanes_in_use(all) & ~lanes;
    all->count = count_lanes(staying);
    staying &= ~lanes_in_use(all);
    FOR_EACH_BIT (hole, lanes & lanes_in_use(all)) {
        const size_t lane = (size_t)__builtin_ctzll(staying);
        staying &= staying - 1;
        all->progress[hole] = all->progress[lane];
        all->t[hole] = all->t[lane];
        for (size_t i = 0; i < all->rows; i++)
            all->from[i * width + hole] = all->from[i * width + lane];
        for (size_t i = 0; i < all->walled; i++)
            all->holds[i * width + hole] = all->holds[i * width + lane];
        gather_parameters(all, hole);
    }
}

void sb_contact_copy(const contact *all, size_t lane, const double *source, double *target)
{
    const size_t width = all->width;
    for (size_t i = lane, end = all->rows * width; i < end; i += width)
        target[i] = source[i];
}

void sb_contact_move(const contact *all, lane_set lanes, double **source, double **target)
{
    const lane_set others = lanes_in_use(all) & ~lanes;
    if (others == 0 || count_lanes(others) < count_lanes(lanes)) {
        double *const old = *target;
        *target = *source;
        *source = old;
        lanes = others;
    }
    FOR_EACH_BIT (lane, lanes)
        sb_contact_copy(all, lane, *source, *target);
}

/* The neighbouring lanes that go into one job, and those of them that matter. */
typedef struct lane_span {
    size_t first, count;
    lane_set wanted;
} lane_span;

/* Takes whole registers with all the lanes out of `left`, or only its first lane if they would be nearly empty. */
static lane_span take_span(const contact *all, lane_set *left)
{
    const size_t first = (size_t)__builtin_ctzll(*left);
    lane_span part = {first, 1, only(first)};
    if (*left != part.wanted) {
        const size_t within = all->register_lanes - 1;
        const size_t begin = first & ~within;
        const size_t count = ((MOST_LANES - 1 - (size_t)__builtin_clzll(*left)) | within) + 1 - begin;
        /* A single lane costs about two registers. An implicit method's kernel takes single lanes only, and then the
         * interpreter needs more to catch up. */
        const size_t worth = all->method->has_own_kernel ? 4 : 2 * all->register_lanes;
        if (worth * count_lanes(*left) >= count)
            part = (lane_span){begin, count, *left};
    }
    *left &= ~part.wanted;
    return part;
}

/* Copies a span of each of a state's rows into one in the working precision. */
INLINE void narrow(const contact *all, void *to, const double *from, size_t rows, lane_span part)
{
    const size_t width = all->width;
    if (all->precision == SB_F32) {
        for (size_t at = part.first; at < rows * width; at += width)
            for (size_t i = at; i < at + part.count; i++)
                ((float *)to)[i] = (float)from[i];
    } else if (part.count == MOST_LANES) {
        memcpy(to, from, rows * width * sizeof(double));
    } else {
        for (size_t at = part.first; at < rows * width; at += width)
            if (part.count == 1)
                ((double *)to)[at] = from[at];
            else
                memcpy((double *)to + at, from + at, part.count * sizeof(double));
    }
}

INLINE void widen(const contact *all, double *to, const float *from, lane_span part)
{
    for (size_t at = part.first, width = all->width, end = all->rows * width; at < end; at += width)
        for (size_t i = at; i < at + part.count; i++)
            to[i] = from[i];
}

/* A span of a number for each lane, in the working precision. */
static const void *for_each_lane(const contact *all, const double *numbers, lane_span part, float *room)
{
    if (all->precision == SB_F64)
        return numbers + part.first;
    narrow(all, room, numbers, 1, part);
    return room + part.first;
}

/* Copies the lanes of a state into `block`, and returns a job on them. A single lane is an ordinary job at its
 * particle's index, which any method and any callback can take. */
INLINE sb_job *load(contact *all, lane_span part, const double *state, const double *t, void *block)
{
    narrow(all, block, state, all->rows, part);
    sb_job *job = &all->job;
    job->offset = part.first;
    job->count = part.count * all->size;
    job->first = part.count > 1 ? part.first : all->progress[part.first].particle;
    job->each = part.count > 1 ? (const void *const *)all->each : all->force->force->each;
    job->t = t[part.first];
    job->t_each = part.count > 1 ? for_each_lane(all, t, part, all->t_each) : NULL;
    return job;
}

/* A call of the method: its start, its step or both, with a time and a length for each lane. */
typedef struct method_call {
    const double *state, *t, *h;
    bool starts, steps;
} method_call;

INLINE void run_span(contact *all, lane_span part, method_call call)
{
    integrator *method = all->method;
    const bool in_place = all->precision == SB_F64;
    sb_job *job = load(all, part, call.state, call.t, in_place ? all->trial : all->working);
    job->offset += in_place ? (size_t)(all->trial - (double *)all->job_arrays[0]) : 0;
    job->h = call.h[part.first];
    job->h_each = NULL;
    job->held = part.count > 1 || (all->any_pinned & part.wanted) ? all->held + part.first : NULL;
    if (part.count > 1) {
        for (size_t lane = part.first; all->solves && lane < part.first + part.count; lane++)
            all->wanted_h[lane] = part.wanted & only(lane) ? call.h[lane] : 0;
        job->h_each = for_each_lane(all, all->solves ? all->wanted_h : call.h, part, all->h_each);
    }

    const uint64_t before = all->force->evaluations;
    if (call.starts && all->status == SB_OK)
        all->status = method->start(method, job);
    if (call.steps && all->status == SB_OK)
        all->status = method->step(method, job);
    if (part.count > 1 && !all->solves)
        count_only(all->force, before, count_lanes(part.wanted), part.count);
    if (!in_place)
        widen(all, all->trial, all->working, part);
}

static void run_spans(contact *all, lane_set lanes, const method_call *call)
{
    while (lanes)
        run_span(all, take_span(all, &lanes), *call);
}

/* The results go into `trial`. A run of one particle has only the first lane, which gets code of its own. */
INLINE void run_method(contact *all, lane_set lanes, method_call call)
{
    if (lanes == only(0))
        run_span(all, (lane_span){0, 1, only(0)}, call);
    else
        run_spans(all, lanes, &(method_call){call.state, call.t, call.h, call.starts, call.steps});
}

void sb_contact_try(contact *all, lane_set lanes, const double *s)
{
    const bool starts = all->method->start && !all->carries_for_any_h;
    run_method(all, lanes, (method_call){all->from, all->t, s, .starts = starts, .steps = true});
    for (size_t i = 0; (all->any_pinned & lanes) && i < all->walled; i++) {
        FOR_EACH_BIT (lane, all->pinned[i] & lanes) {
            positions_in(all, all->trial, i)[lane] = positions_in(all, all->from, i)[lane];
            velocities_in(all, all->trial, i)[lane] = 0;
        }
    }
}

void sb_contact_restart(contact *all, lane_set lanes, double **state, const double *t, const double *h)
{
    if (!all->method->start || !lanes)
        return;
    run_method(all, lanes, (method_call){*state, t, h, .starts = true});
    sb_contact_move(all, lanes, &all->trial, state);
}

void sb_contact_restart_at_end(contact *all, lane_set lanes, double start, double h)
{
    if (!all->method->start || !lanes)
        return;
    double times[MOST_LANES];
    double lengths[MOST_LANES];
    for (size_t lane = 0; lane < MOST_LANES; lane++) {
        times[lane] = start + h;
        lengths[lane] = h;
    }
    sb_contact_restart(all, lanes, &all->to, times, lengths);
}

void sb_contact_feel(contact *all, lane_set lanes, const double *state, const double *s)
{
    const void *accelerations = all->force_arrays[state_size(all->force->shape)];
    double t[MOST_LANES] = {0};
    for (size_t lane = 0; lane < all->width; lane++)
        t[lane] = real_round(all->precision, all->t[lane] + s[lane]);
    while (lanes) {
        const lane_span part = take_span(all, &lanes);
        sb_job job = *load(all, part, state, t, all->working);
        job.arrays = all->force_arrays;
        job.held = NULL;
        const uint64_t before = all->force->evaluations;
        sb_evaluate(all->force, TERM_ACCELERATION, &job);
        count_only(all->force, before, count_lanes(part.wanted), part.count);
        for (size_t i = 0; i < all->walled; i++) {
            FOR_EACH_BIT (lane, has_wall(all->bounds[i]) ? part.wanted : 0) {
                const size_t at = i * all->width + lane;
                const double a = real_get(accelerations, all->precision, at);
                all->pressure[at] = state[at] == all->bounds[i].min ? -a : a;
            }
        }
    }
}

/* An acceleration that was carried from before the wall took hold would push the stages into it. */
static void clear_carried_accelerations(contact *all)
{
    const integrator *method = all->method;
    for (size_t k = 0; method->acceleration_of && k < method->carried; k++) {
        const int velocity = method->acceleration_of[k];
        double *const carried = all->from + (state_size(all->force->shape) + k) * all->size * all->width;
        for (size_t i = 0; velocity >= 0 && (size_t)velocity * all->size < all->walled && i < all->size; i++)
            FOR_EACH_BIT (lane, all->pinned[(size_t)velocity * all->size + i])
                carried[i * all->width + lane] = 0;
    }
}

static lane_set find_resting(const contact *all, size_t coordinate)
{
    const bounds wall = all->bounds[coordinate];
    const double *x = positions_in(all, all->from, coordinate);
    const double *v = velocities_in(all, all->from, coordinate);
    lane_set resting = 0;
    for (size_t lane = 0, count = has_wall(wall) ? all->count : 0; lane < count; lane++)
        if (v[lane] == 0 && (x[lane] == wall.min || x[lane] == wall.max) && isfinite(x[lane]))
            resting |= only(lane);
    return resting;
}

lane_set sb_contact_pin(contact *all)
{
    static const double at_once[MOST_LANES];
    lane_set felt = 0;
    all->any_pinned = 0;
    for (size_t i = 0; i < all->walled; i++) {
        const size_t row = i * all->width;
        lane_set pinned = 0;
        lane_set if_pressed = 0;
        FOR_EACH_BIT (lane, find_resting(all, i)) {
            pinned |= all->holds[row + lane] == HOLD_STUCK ? only(lane) : 0;
            if_pressed |= all->holds[row + lane] == HOLD_WHILE_PRESSED ? only(lane) : 0;
        }
        if (if_pressed & ~felt)
            sb_contact_feel(all, if_pressed & ~felt, all->from, at_once);
        felt |= if_pressed;
        FOR_EACH_BIT (lane, if_pressed)
            pinned |= all->pressure[row + lane] >= 0 ? only(lane) : 0;

        FOR_EACH_BIT (lane, pinned ^ all->pinned[i])
            all->held[row + lane] = (pinned & only(lane)) != 0;
        all->pinned[i] = pinned;
        all->any_pinned |= pinned;
    }
    if (all->any_pinned)
        clear_carried_accelerations(all);
    return all->any_pinned;
}

lane_set sb_contact_bounce(contact *all, lane_set lanes, double *state)
{
    lane_set changed = 0;
    for (size_t i = 0; lanes && i < all->walled; i++) {
        const bounds between = all->bounds[i];
        double *const x = positions_in(all, state, i);
        double *const v = velocities_in(all, state, i);
        FOR_EACH_BIT (lane, has_wall(between) ? lanes : 0) {
            const bool low = x[lane] <= between.min;
            if ((!low && !(x[lane] >= between.max)) || !isfinite(x[lane]))
                continue;
            const double wall = low ? between.min : between.max;
            const bool outward = low ? v[lane] < 0 : v[lane] > 0;
            changed |= outward || x[lane] != wall ? only(lane) : 0;
            x[lane] = wall;
            if (outward) {
                v[lane] = rebound_from(all, v[lane]);
                all->holds[i * all->width + lane] = HOLD_WHILE_PRESSED;
            }
        }
    }
    return changed;
}
