/* The quick tests that sort a tile's particles: clear of the walls, resting on one, or perhaps touching one. Part of
 * isa_code.c.
 *
 * A path that leaves x0 at velocity v0 and reaches x1 at v1 is close to a cubic, which stays between x0, x0 + h v0/3,
 * x1 - h v1/3 and x1 (its Bezier points). Reaching further, to x0 + h v0 and x1 - h v1/2, leaves a margin for the
 * paths that are not cubics, and takes in a particle that rests on a wall. */
#pragma once

#include "integrators/internal/arrays.h"
#include "integrators/internal/intrinsics.h"
#include "integrators/runtime/isa.h"

typedef struct typed_axis {
    const real *x0, *v0, *x1, *v1, *acceleration;
    real min, max, h;
} typed_axis;

INLINE typed_axis typed(const walled_axis *axis, const void *acceleration, double h)
{
    return (typed_axis){axis->x0,     axis->v0,        axis->x1,        axis->v1,
                        acceleration, (real)axis->min, (real)axis->max, (real)h};
}

/* A register of particles, or one particle in every lane. */
typedef struct place {
    size_t first;
    bool is_single;
} place;

INLINE simd load_at(const real *array, place at)
{
    return at.is_single ? simd_splat(array[at.first]) : simd_load(array + at.first);
}

enum { ALL_LANES = (1 << LANES) - 1 };

/* Returns a bit for each lane that passes. */
typedef unsigned lane_test(const typed_axis *axis, place at);

INLINE tile_set passing(lane_test *test, const typed_axis *axis, size_t count)
{
    tile_set found = {0};
    for (size_t first = 0; first < count; first += WORD_BITS) {
        uint64_t bits = 0;
        size_t i = smaller(count - first, WORD_BITS);
        for (; i % LANES != 0; i--)
            bits = bits << 1 | (test(axis, (place){first + i - 1, true}) & 1);
        _Pragma("GCC unroll 4") for (; i > 0; i -= LANES) bits =
            bits << LANES | test(axis, (place){first + i - LANES, false});
        found.word[first / WORD_BITS] = bits;
    }
    return found;
}

/* A step that resolves its motion has h v0 near 2 (x1 - x0) - h v1, so its path stays well within REACH strides of x1,
 * where a stride is |x1 - x0| + h |v1|. */
#define REACH 4

/* A bit for each lane in which the span from `low` to `high` reaches a wall. */
INLINE unsigned reaches_wall(const typed_axis *axis, simd low, simd high)
{
    return simd_at_most(low, simd_splat(axis->min)) | simd_at_most(simd_splat(axis->max), high);
}

static inline unsigned may_touch(const typed_axis *axis, place at)
{
    const simd x0 = load_at(axis->x0, at);
    const simd x1 = load_at(axis->x1, at);
    const simd v1 = load_at(axis->v1, at);
    const simd ahead = x0 + axis->h * load_at(axis->v0, at);
    const simd behind = x1 - axis->h / 2 * v1;
    const unsigned lanes =
        reaches_wall(axis, simd_min(simd_min(ahead, behind), x1), simd_max(simd_max(ahead, behind), x1));
    if (!lanes)
        return 0;
    /* What `is_clear` would pass over is passed over here too, so that a particle's fate never depends on its
     * neighbours. */
    const simd reach = REACH * (op_abs(x1 - x0) + axis->h * op_abs(v1));
    return lanes & reaches_wall(axis, x1 - reach, x1 + reach);
}

static tile_set find_touching(const walled_axis *walled, size_t count, double h)
{
    const typed_axis axis = typed(walled, NULL, h);
    return passing(may_touch, &axis, count);
}

typedef struct extremes {
    simd low, high, moved, speed;
} extremes;

INLINE void take_in(extremes *so_far, const typed_axis *axis, place at)
{
    const simd x0 = load_at(axis->x0, at);
    so_far->low = simd_min(x0, so_far->low);
    so_far->high = simd_max(x0, so_far->high);
    so_far->moved = simd_bound_abs(simd_subtract_on_multipliers(load_at(axis->x1, at), x0), so_far->moved);
    so_far->speed = simd_bound_abs(load_at(axis->v1, at), so_far->speed);
}

/* Only the extremes matter here, which takes half the work of `may_touch`. They are those of x0, which is one move
 * further from a wall at most, so that a resting particle is noticed even if its free step ends in a NaN. */
INLINE bool is_clear(const walled_axis *walled, size_t count, double h)
{
    const typed_axis axis = typed(walled, NULL, h);
    /* Each minimum waits for the one before, so the even and the odd registers have their own. */
    extremes even = {.low = simd_splat(REAL_MAX), .high = simd_splat(-REAL_MAX)};
    extremes odd = even;
    size_t i = 0;
    _Pragma("GCC unroll 2") for (; i + 2 * LANES <= count; i += 2 * LANES)
    {
        take_in(&even, &axis, (place){i, false});
        take_in(&odd, &axis, (place){i + LANES, false});
    }
    for (; i < count; i++)
        take_in(&even, &axis, (place){i, true});
    const extremes all = {simd_min(even.low, odd.low), simd_max(even.high, odd.high),
                          simd_bound_abs(even.moved, odd.moved), simd_bound_abs(even.speed, odd.speed)};
    const simd reach = (REACH + 2) * all.moved + REACH * axis.h * all.speed;
    const simd room = simd_min(all.low - reach - axis.min, axis.max - (all.high + reach));
    return simd_at_most(simd_splat((real)FLT_MIN), room) == ALL_LANES;
}

static unsigned find_near(const walled_axis *axes, size_t axis_count, size_t count, double h)
{
    unsigned near = 0;
    for (size_t k = 0; k < axis_count; k++)
        near |= (unsigned)!is_clear(&axes[k], count, h) << k;
    return near;
}

static inline unsigned rests(const typed_axis *axis, place at)
{
    const simd x = load_at(axis->x0, at);
    const simd speed = op_abs(load_at(axis->v0, at));
    return simd_at_most(simd_min(op_abs(x - axis->min), op_abs(x - axis->max)) + speed, simd_splat(0));
}

static tile_set find_resting(const walled_axis *walled, size_t count)
{
    /* A missing wall is replaced by the other, so that no infinite position counts as being on one. */
    typed_axis axis = typed(walled, NULL, 0);
    axis.min = isinf(axis.min) ? axis.max : axis.min;
    axis.max = isinf(axis.max) ? axis.min : axis.max;
    return passing(rests, &axis, count);
}

static inline unsigned is_pressed(const typed_axis *axis, place at)
{
    const simd a = load_at(axis->acceleration, at);
    return simd_at_most(simd_splat(0), simd_choose(load_at(axis->x0, at) == axis->min, -a, a));
}

static tile_set find_pressed(const walled_axis *walled, const void *acceleration, size_t count)
{
    const typed_axis axis = typed(walled, acceleration, 0);
    return passing(is_pressed, &axis, count);
}
