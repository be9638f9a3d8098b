/* The quick test that clears most particles of having touched a wall. Part of array_code.c.
 *
 * A path that leaves x0 at velocity v0 and reaches x1 at v1 is close to a cubic, which stays between x0, x0 + h v0/3,
 * x1 - h v1/3 and x1 (its Bezier points). Reaching further, to x0 + h v0 and x1 - h v1/2, leaves a margin for the
 * paths that are not cubics, and takes in a particle that rests on a wall. */
#pragma once

#include "integrators/arrays.h"
#include "integrators/kernels/intrinsics.h"
#include "integrators/kernels/kernels.h"

typedef struct walled_axis {
    const real *x0, *v0, *x1, *v1;
    real min, max;
} walled_axis;

INLINE unsigned may_touch(const walled_axis *axis, real h, simd x0, simd v0, simd x1, simd v1)
{
    const simd ahead = x0 + h * v0;
    const simd behind = x1 - h / 2 * v1;
    return simd_at_most(simd_min(simd_min(ahead, behind), x1), simd_splat(axis->min)) |
           simd_at_most(simd_splat(axis->max), simd_max(simd_max(ahead, behind), x1));
}

static size_t screen(const sb_walls *walls, const sb_particles *before, const sb_particles *after, double step,
                     uint16_t *suspects)
{
    const real h = (real)step;
    const size_t count = after->count;
    const size_t whole = count / LANES;
    uint64_t touched[WALL_TILE / 64] = {0}; /* a bit for each particle */

    for (int k = 0; k < 3; k++) {
        if (isinf(walls->min[k]) && isinf(walls->max[k]))
            continue;
        const walled_axis axis = {before->x[k], before->v[k],        after->x[k],
                                  after->v[k],  (real)walls->min[k], (real)walls->max[k]};
        for (size_t i = 0; i < whole * LANES; i += LANES) {
            const unsigned lanes = may_touch(&axis, h, simd_load(axis.x0 + i), simd_load(axis.v0 + i),
                                             simd_load(axis.x1 + i), simd_load(axis.v1 + i));
            if (lanes)
                touched[i / 64] |= (uint64_t)lanes << i % 64;
        }
        for (size_t i = whole * LANES; i < count; i++)
            if (may_touch(&axis, h, simd_splat(axis.x0[i]), simd_splat(axis.v0[i]), simd_splat(axis.x1[i]),
                          simd_splat(axis.v1[i])))
                touched[i / 64] |= (uint64_t)1 << i % 64;
    }

    size_t found = 0;
    for (size_t word = 0; word < COUNT_OF(touched); word++)
        for (uint64_t bits = touched[word]; bits; bits &= bits - 1)
            suspects[found++] = (uint16_t)(word * 64 + (size_t)__builtin_ctzll(bits));
    return found;
}
