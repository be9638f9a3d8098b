/* The quick test that clears most particles of having touched a wall. Part of isa_code.c.
 *
 * A path that leaves x0 at velocity v0 and reaches x1 at v1 is close to a cubic, which stays between x0, x0 + h v0/3,
 * x1 - h v1/3 and x1 (its Bezier points). Reaching further, to x0 + h v0 and x1 - h v1/2, leaves a margin for the
 * paths that are not cubics, and takes in a particle that rests on a wall. */
#pragma once

#include "integrators/internal/arrays.h"
#include "integrators/internal/intrinsics.h"
#include "integrators/runtime/isa.h"

typedef struct typed_axis {
    const real *x0, *v0, *x1, *v1;
    real min, max;
} typed_axis;

enum { WORD = 64, ALL_LANES = (1 << LANES) - 1 };

/* A step that resolves its motion has h v0 near 2 (x1 - x0) - h v1, so its path stays well within REACH strides of x1.
 */
#define REACH 4

INLINE simd stride_of(real h, simd x0, simd x1, simd v1)
{
    return op_abs(x1 - x0) + h * op_abs(v1);
}

/* A bit for each lane in which the span from `low` to `high` reaches a wall. */
INLINE unsigned reaches_wall(const typed_axis *axis, simd low, simd high)
{
    return simd_at_most(low, simd_splat(axis->min)) | simd_at_most(simd_splat(axis->max), high);
}

INLINE unsigned may_touch(const typed_axis *axis, real h, simd x0, simd v0, simd x1, simd v1)
{
    const simd ahead = x0 + h * v0;
    const simd behind = x1 - h / 2 * v1;
    const unsigned lanes =
        reaches_wall(axis, simd_min(simd_min(ahead, behind), x1), simd_max(simd_max(ahead, behind), x1));
    if (!lanes)
        return 0;
    /* What `all_clear` would pass over is passed over here too, so that a particle's fate never depends on its
     * neighbours. */
    const simd reach = REACH * stride_of(h, x0, x1, v1);
    return lanes & reaches_wall(axis, x1 - reach, x1 + reach);
}

/* Whether whole registers of particles are all too far from the walls for `may_touch` to pick one. Only the extremes
 * matter here, which takes half the work. */
INLINE bool all_clear(const typed_axis *axis, real h, size_t count)
{
    simd low = simd_splat(REAL_MAX);
    simd high = -low;
    simd moved = {0};
    simd speed = {0};
    _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i += LANES)
    {
        const simd x1 = simd_load(axis->x1 + i);
        low = simd_min(x1, low);
        high = simd_max(x1, high);
        moved = simd_max_abs(x1 - simd_load(axis->x0 + i), moved);
        speed = simd_max_abs(simd_load(axis->v1 + i), speed);
    }
    const simd stride = moved + h * speed;
    const simd room = simd_min(low - REACH * stride - axis->min, axis->max - (high + REACH * stride));
    return simd_at_most(simd_splat((real)FLT_MIN), room) == ALL_LANES;
}

/* A bit for each of the particles from `first` to `end - 1`, which are at most a word's worth. */
INLINE uint64_t touching(const typed_axis *axis, real h, size_t first, size_t end)
{
    uint64_t bits = 0;
    size_t i = first;
    for (; i + LANES <= end; i += LANES)
        bits |= (uint64_t)may_touch(axis, h, simd_load(axis->x0 + i), simd_load(axis->v0 + i), simd_load(axis->x1 + i),
                                    simd_load(axis->v1 + i))
                << (i - first);
    for (; i < end; i++)
        bits |= (uint64_t)(may_touch(axis, h, simd_splat(axis->x0[i]), simd_splat(axis->v0[i]), simd_splat(axis->x1[i]),
                                     simd_splat(axis->v1[i])) &
                           1)
                << (i - first);
    return bits;
}

static void screen(const walled_axis *walled, size_t count, double h, uint64_t *touched)
{
    const typed_axis axis = {walled->x0, walled->v0, walled->x1, walled->v1, (real)walled->min, (real)walled->max};
    const size_t in_words = count / WORD * WORD;
    const size_t cleared = in_words > 0 && all_clear(&axis, (real)h, in_words) ? in_words : 0;
    for (size_t first = cleared; first < count; first += WORD)
        touched[first / WORD] |= touching(&axis, (real)h, first, smaller(first + WORD, count));
}
