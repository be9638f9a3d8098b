#include "integrators/walls/tile.h"

#include "integrators/runtime/kernel_table.h"

bool sb_tile_stepper_create(tile_stepper *self, const sb_walls *walls, const integrator_setup *setup,
                            integrator *method)
{
    const kernel_recipe *recipe = &setup->kernels->recipe;
    const state_shape shape = setup->force->shape;
    const size_t own = state_size(shape);
    const size_t arrays = own + method->carried;
    const size_t row_bytes = SAVED_STRIDE * real_size(recipe->precision);
    const size_t pointers = arrays + own + (size_t)shape.velocities;
    char *const memory =
        alloc_lines(2 * arrays * row_bytes + pointers * sizeof(void *) + ((size_t)shape.positions + 1) * WALL_TILE);
    if (!memory)
        return false;
    *self = (tile_stepper){.method = method,
                           .force = setup->force,
                           .walls = walls,
                           .wide = sb_find_isa_code(recipe->isa, recipe->precision),
                           .scalar = sb_find_isa_code(SB_ISA_SCALAR, recipe->precision),
                           .restarts_when_held = method->start && !(setup->method->flags & SB_METHOD_CARRIES_FOR_ANY_H),
                           .fuses = is_explicit(recipe->method) && fuses(recipe->isa, recipe->math),
                           .arrays = arrays,
                           .saved = memory,
                           .spare = (void **)(void *)(memory + 2 * arrays * row_bytes)};
    self->force_arrays = self->spare + arrays;
    self->held = (bool *)(self->spare + pointers);
    for (size_t i = 0; i < arrays; i++)
        self->spare[i] = memory + (arrays + i) * row_bytes;
    memcpy(self->force_arrays + own, self->spare, (size_t)shape.velocities * sizeof(void *));
    for (size_t k = 0; k < (size_t)shape.positions; k++) {
        const bounds wall = bounds_of(walls, k);
        if (!has_wall(wall))
            continue;
        self->stepped[self->axis_count] = (walled_axis){.x0 = memory + k * row_bytes,
                                                        .v0 = memory + ((size_t)shape.positions + k) * row_bytes,
                                                        .min = wall.min,
                                                        .max = wall.max};
        self->axes[self->axis_count++] = k;
    }
    return true;
}

static tile_set either(tile_set a, tile_set b)
{
    for (size_t i = 0; i < TILE_WORDS; i++)
        a.word[i] |= b.word[i];
    return a;
}

static tile_set both(tile_set a, tile_set b)
{
    for (size_t i = 0; i < TILE_WORDS; i++)
        a.word[i] &= b.word[i];
    return a;
}

static tile_set without(tile_set a, tile_set b)
{
    for (size_t i = 0; i < TILE_WORDS; i++)
        a.word[i] &= ~b.word[i];
    return a;
}

static size_t size_of(tile_set set)
{
    size_t size = 0;
    for (size_t i = 0; i < TILE_WORDS; i++)
        size += set.word[i] == UINT64_MAX ? WORD_BITS : set.word[i] ? (size_t)__builtin_popcountll(set.word[i]) : 0;
    return size;
}

static void write_flags(bool *flags, tile_set set, bool value_in_set)
{
    memset(flags, !value_in_set, WALL_TILE);
    for (size_t i = 0; i < TILE_WORDS; i++) {
        if (set.word[i] == UINT64_MAX)
            memset(flags + i * WORD_BITS, value_in_set, WORD_BITS);
        else
            FOR_EACH_BIT (bit, set.word[i])
                flags[i * WORD_BITS + bit] = value_in_set;
    }
}

/* A tile_stepper at work on a job. */
typedef struct tile {
    tile_stepper *self;
    sb_job *job;
    const isa_code *code;
} tile;

static void *array_of(const tile *on, size_t index)
{
    return real_at(on->job->arrays[index], on->code->precision, on->job->offset);
}

static void *saved_array(const tile *on, size_t index)
{
    return real_at(on->self->saved, on->code->precision, index * SAVED_STRIDE);
}

static size_t array_bytes(const tile *on)
{
    return on->job->count * real_size(on->code->precision);
}

/* An axis that starts from the job's own arrays as they are now, and not from the saved ones. */
static walled_axis axis_as_it_is(const tile *on, size_t which)
{
    const walled_axis *stepped = &on->self->stepped[which];
    return (walled_axis){.x0 = stepped->x1, .v0 = stepped->v1, .min = stepped->min, .max = stepped->max};
}

/* Particles with a coordinate on a wall: for each axis that has walls, and for any. */
typedef struct on_walls {
    tile_set axis[3], any;
    size_t count; /* of `any` */
} on_walls;

/* `axes` has a bit for each axis to look at. */
static on_walls find_resting(const tile *on, unsigned axes, bool is_stepped)
{
    on_walls found = {0};
    FOR_EACH_BIT (k, axes) {
        const walled_axis axis = is_stepped ? on->self->stepped[k] : axis_as_it_is(on, k);
        found.axis[k] = on->code->find_resting(&axis, on->job->count);
        found.any = either(found.any, found.axis[k]);
    }
    found.count = size_of(found.any);
    return found;
}

/* Of the resting particles, those that the force at time t does not pull off their walls. */
static on_walls find_pressed(const tile *on, const on_walls *resting, double t)
{
    tile_stepper *self = on->self;
    for (size_t i = 0; i < state_size(self->force->shape); i++)
        self->force_arrays[i] = array_of(on, i);
    const sb_job job =
        force_job(self->force, self->force_arrays, on->job->first, on->job->count, real_round(on->code->precision, t));
    const uint64_t before = self->force->evaluations;
    sb_evaluate(self->force, TERM_ACCELERATION, &job);
    count_only(self->force, before, resting->count, job.count);

    on_walls found = {0};
    for (size_t k = 0; k < self->axis_count; k++) {
        if (is_empty(resting->axis[k]))
            continue;
        const walled_axis axis = axis_as_it_is(on, k);
        const tile_set pressed = on->code->find_pressed(&axis, self->spare[self->axes[k]], job.count);
        found.axis[k] = both(resting->axis[k], pressed);
        found.any = either(found.any, found.axis[k]);
    }
    found.count = size_of(found.any);
    return found;
}

static void save(const tile *on)
{
    for (size_t i = 0; i < on->self->arrays; i++)
        memcpy(saved_array(on, i), array_of(on, i), array_bytes(on));
}

/* The job is changed in place and put back. A copy would read fields that were just written, in wider pieces, and so
 * wait for all of the last tile's stores. */
static inline sb_status step_and_save(const tile *on, sb_job *job)
{
    integrator *method = on->self->method;
    job->saved = method->saves ? on->self->saved : NULL;
    if (!method->saves)
        save(on);
    const sb_status status = method->step(method, job);
    job->saved = NULL;
    return status;
}

static bool *held_flags(const tile_stepper *self, size_t position)
{
    return self->held + position * WALL_TILE;
}

/* Gives the particles that no wall holds the values in `arrays`, which are SAVED_STRIDE apart. */
static void copy_to_the_free(const tile *on, const on_walls *held, const void *arrays)
{
    bool *const is_free = held_flags(on->self, (size_t)on->self->force->shape.positions);
    write_flags(is_free, held->any, false);
    for (size_t i = 0; i < on->self->arrays; i++)
        on->code->copy_where(array_of(on, i), real_at(arrays, on->code->precision, i * SAVED_STRIDE), is_free,
                             on->job->count);
}

static sb_status restart_and_step(const tile *on, const on_walls *held, sb_job job)
{
    const tile_stepper *self = on->self;
    save(on);
    const uint64_t before = self->force->evaluations;
    const sb_status status = self->method->start(self->method, &job);
    count_only(self->force, before, held->count, job.count);
    if (held->count < job.count)
        copy_to_the_free(on, held, self->saved);
    return status == SB_OK ? self->method->step(self->method, &job) : status;
}

/* A held step is always in strict math. In fast math the free particles take theirs again, so that they round as they
 * would without a resting neighbour. */
static sb_status repeat_for_the_free(const tile *on, const on_walls *held)
{
    const tile_stepper *self = on->self;
    sb_job job = *on->job;
    job.arrays = self->spare;
    job.offset = 0;
    for (size_t i = 0; i < self->arrays; i++)
        memcpy(self->spare[i], saved_array(on, i), array_bytes(on));
    const uint64_t before = self->force->evaluations;
    const sb_status status = self->method->step(self->method, &job);
    self->force->evaluations = before;
    copy_to_the_free(on, held, self->spare[0]);
    return status;
}

/* An acceleration that was carried from before the wall took hold would push the stages into it. */
static void clear_carried_accelerations(const tile *on)
{
    const integrator *method = on->self->method;
    const state_shape shape = on->self->force->shape;
    for (size_t k = 0; method->acceleration_of && k < method->carried; k++) {
        const int velocity = method->acceleration_of[k];
        if (velocity >= 0 && velocity < shape.positions && has_wall(bounds_of(on->self->walls, (size_t)velocity)))
            on->code->copy_where(array_of(on, state_size(shape) + k), NULL, held_flags(on->self, (size_t)velocity),
                                 on->job->count);
    }
}

/* A method may move a coordinate that has no force on it, such as by a velocity that it carries. */
static void put_back_on_the_walls(const tile *on, const on_walls *held)
{
    for (size_t k = 0; k < on->self->axis_count; k++) {
        const size_t x = on->self->axes[k];
        const size_t v = (size_t)on->self->force->shape.positions + x;
        const size_t count = size_of(held->axis[k]);
        if (count == on->job->count) {
            memcpy(array_of(on, x), saved_array(on, x), array_bytes(on));
            memset(array_of(on, v), 0, array_bytes(on));
        } else if (count > 0) {
            on->code->copy_where(array_of(on, x), saved_array(on, x), held_flags(on->self, x), on->job->count);
            on->code->copy_where(array_of(on, v), NULL, held_flags(on->self, x), on->job->count);
        }
    }
}

static sb_status step_held(const tile *on, const on_walls *held)
{
    tile_stepper *self = on->self;
    for (size_t k = 0; k < self->axis_count; k++) {
        if (memcmp(&self->held_sets[k], &held->axis[k], sizeof(tile_set)) != 0)
            write_flags(held_flags(self, self->axes[k]), held->axis[k], true);
        self->held_sets[k] = held->axis[k];
    }
    clear_carried_accelerations(on);

    sb_job job = *on->job;
    job.held = self->held;
    job.held_stride = WALL_TILE;
    sb_status status = self->restarts_when_held ? restart_and_step(on, held, job) : step_and_save(on, &job);
    if (status == SB_OK && self->fuses && held->count < job.count)
        status = repeat_for_the_free(on, held);
    put_back_on_the_walls(on, held);
    return status;
}

static tile_set find_touching(const tile *on, size_t which)
{
    return on->code->find_touching(&on->self->stepped[which], on->job->count, on->job->h);
}

/* Not inlined, so that a tile in free flight does not set up what this needs. */
static __attribute__((noinline)) sb_status step_with_resting(const tile *on, const on_walls *resting,
                                                             tile_set *unsettled)
{
    const sb_job *job = on->job;
    const on_walls held = find_pressed(on, resting, job->t);
    const sb_status status = held.count > 0 ? step_held(on, &held) : step_and_save(on, on->job);
    if (status != SB_OK)
        return status;
    /* Only `locate` asks when in the step the force lets go. */
    const bool may_let_go = held.count > 0 && on->self->walls->impact == SB_IMPACT_LOCATE;
    const on_walls still_held = may_let_go ? find_pressed(on, &held, job->t + job->h) : held;
    for (size_t k = 0; k < on->self->axis_count; k++) {
        const size_t count = size_of(still_held.axis[k]);
        if (count < job->count && (count > 0 || on->code->find_near(&on->self->stepped[k], 1, job->count, job->h)))
            *unsettled = either(*unsettled, without(find_touching(on, k), still_held.axis[k]));
    }
    return SB_OK;
}

sb_status sb_step_tile(tile_stepper *self, sb_job *job, tile_set *unsettled)
{
    const tile on = {self, job, job->count == 1 ? self->scalar : self->wide};
    for (size_t k = 0; k < self->axis_count; k++) {
        self->stepped[k].x1 = array_of(&on, self->axes[k]);
        self->stepped[k].v1 = array_of(&on, (size_t)self->force->shape.positions + self->axes[k]);
    }
    *unsettled = (tile_set){0};
    if (self->expects_rest) {
        const on_walls resting = find_resting(&on, (1U << self->axis_count) - 1, false);
        if (resting.count > 0)
            return step_with_resting(&on, &resting, unsettled);
        self->expects_rest = false;
    }

    /* To look for resting particles first would slow down the tiles that have none. */
    const uint64_t evaluations = self->force->evaluations;
    const sb_status status = step_and_save(&on, job);
    const unsigned near_axes = on.code->find_near(self->stepped, self->axis_count, job->count, job->h);
    if (!near_axes)
        return status;
    const on_walls resting = find_resting(&on, near_axes, true);
    if (resting.count == 0) {
        FOR_EACH_BIT (k, near_axes)
            *unsettled = either(*unsettled, find_touching(&on, k));
        return status;
    }

    for (size_t i = 0; i < self->arrays; i++)
        memcpy(array_of(&on, i), saved_array(&on, i), array_bytes(&on));
    self->force->evaluations = evaluations;
    self->expects_rest = true;
    return step_with_resting(&on, &resting, unsettled);
}
