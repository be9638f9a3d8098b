/* Arrays whose element type is known only at run time. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stepbench/stepper.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE = 64, STATE_ARRAYS = 6 };

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline size_t real_size(sb_precision precision)
{
    return precision == SB_F64 ? sizeof(double) : sizeof(float);
}

static inline double real_epsilon(sb_precision precision)
{
    return precision == SB_F64 ? DBL_EPSILON : (double)FLT_EPSILON;
}

static inline double real_round(sb_precision precision, double value)
{
    return precision == SB_F64 ? value : (double)(float)value;
}

static inline bool has_precision(unsigned precisions, sb_precision precision)
{
    return ((precisions ? precisions : (unsigned)SB_HAS_F64) >> precision & 1U) != 0;
}

static inline void *real_at(const void *array, sb_precision precision, size_t index)
{
    return (char *)array + index * real_size(precision);
}

static inline double real_get(const void *array, sb_precision precision, size_t index)
{
    return precision == SB_F64 ? ((const double *)array)[index] : (double)((const float *)array)[index];
}

static inline void real_set(void *array, sb_precision precision, size_t index, double value)
{
    if (precision == SB_F64)
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}

static inline sb_particles particles_slice(const sb_particles *all, size_t first, size_t count)
{
    sb_particles slice = {.count = count, .precision = all->precision};
    for (int axis = 0; axis < 3; axis++) {
        slice.x[axis] = real_at(all->x[axis], all->precision, first);
        slice.v[axis] = real_at(all->v[axis], all->precision, first);
    }
    return slice;
}

/* Views six arrays that lie `stride` elements apart in one block: x, y, z, vx, vy, vz. */
static inline sb_particles particles_in_block(void *block, size_t stride, size_t count, sb_precision precision)
{
    sb_particles particles = {.count = count, .precision = precision};
    for (size_t axis = 0; axis < 3; axis++) {
        particles.x[axis] = real_at(block, precision, axis * stride);
        particles.v[axis] = real_at(block, precision, (3 + axis) * stride);
    }
    return particles;
}

/* The distance, in elements, to keep between arrays of `count` that are walked together. Each starts on a cache
 * line, and long ones start at different places in a 4 KiB page: at the same place they would compete for one cache
 * set, and a load from one would wait for a store to another. */
static inline size_t array_stride(size_t count, sb_precision precision)
{
    const size_t page = 4096;
    const size_t bytes = count * real_size(precision);
    const size_t padded = bytes < page ? round_up(bytes, CACHE_LINE) : round_up(bytes, page) + (size_t)7 * CACHE_LINE;
    return padded / real_size(precision);
}

/* Zeroed memory that starts on a cache line. Release it with free. */
static inline void *alloc_lines(size_t bytes)
{
    const size_t rounded = round_up(bytes ? bytes : 1, CACHE_LINE);
    void *block = aligned_alloc(CACHE_LINE, rounded);
    return block ? memset(block, 0, rounded) : NULL;
}

static inline bool any_wall(const sb_walls *walls)
{
    for (int axis = 0; axis < 3; axis++)
        if (isfinite(walls->min[axis]) || isfinite(walls->max[axis]))
            return true;
    return false;
}
