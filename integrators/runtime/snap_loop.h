/* Rounds positions to a grid. Part of isa_code.c. */
#pragma once

#include "integrators/internal/intrinsics.h"
#include "integrators/runtime/isa.h"

/* As C's round does, with halves away from zero. Adding 1/epsilon rounds to a whole number, but halves to even. */
INLINE simd nearest_whole(simd a)
{
    const real whole = 1 / REAL_EPSILON;
    const simd size = op_abs(a);
    const simd even = simd_choose(size < whole, (size + whole) - whole, size);
    const simd away = even + op_at_most(simd_splat((real)0.5), size - even);
    return simd_choose(a < 0, -away, away);
}

/* A wall that is a multiple of the quantum on paper (0.3 and 0.1) may miss the computed multiple by a rounding. */
INLINE simd snapped(simd x, const snap_grid *grid)
{
    const real quantum = (real)grid->quantum;
    const simd min = simd_splat((real)grid->min);
    const simd max = simd_splat((real)grid->max);
    const simd multiple = nearest_whole(x / quantum);
    const simd nearest = multiple * quantum;
    const simd slack = 2 * (real)grid->epsilon * op_abs(nearest);
    /* Adding the first, which is 0 or 1, also turns -0 into 0. */
    const simd inward = (multiple + op_less(nearest, min - slack) - op_less(max + slack, nearest)) * quantum;
    /* Where no multiple lies between the walls, the walls win. */
    return simd_choose(op_abs(multiple) <= REAL_MAX, simd_min(simd_max(min, inward), max), x);
}

static void snap(void *positions, size_t count, const snap_grid *given)
{
    const snap_grid grid = *given;
    real *const x = positions;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        simd_store(x + i, snapped(simd_load(x + i), &grid));
    for (; LANES > 1 && i < count; i++)
        x[i] = simd_first(snapped(simd_splat(x[i]), &grid));
}
