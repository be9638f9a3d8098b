#include "integrators/stepping/checks.h"

#include <math.h>

#include "integrators/internal/arrays.h"
#include "integrators/stepping/force_object.h"

/* How many of the state's arrays share a byte with `array`. All are `bytes` long. */
static int count_overlaps(void *const *state, size_t arrays, size_t bytes, const void *array)
{
    const uintptr_t start = (uintptr_t)array;
    int overlaps = 0;
    for (size_t i = 0; i < arrays; i++) {
        const uintptr_t other = (uintptr_t)state[i];
        overlaps += (start < other ? other - start : start - other) < bytes;
    }
    return overlaps;
}

/* An array in `each` takes the place of the shared value, which is then never read. */
bool sb_parameter_is_valid(const sb_force *force, int index, double value)
{
    return !isnan(value) || force->each[index] || !(sb_parameters_read(force) >> index & 1U);
}

/* The contents of an array in `each` are not checked, because the caller may fill it later, or only in part. */
static bool arrays_are_valid(const sb_force *force, void *const *state, size_t count, sb_precision precision)
{
    const size_t arrays = state_size(sb_describe_force(force, precision).shape);
    const size_t bytes = count * real_size(precision);
    bool ascend = true; /* so far, which spares a large model the comparison of every pair */
    for (size_t i = 0; i < arrays && count > 0; i++) {
        ascend = ascend && (i == 0 || (uintptr_t)state[i] >= (uintptr_t)state[i - 1] + bytes);
        if (!state[i] || (!ascend && count_overlaps(state, i, bytes, state[i]) > 0))
            return false;
    }
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (!sb_parameter_is_valid(force, i, force->value[i]) ||
            (force->each[i] && sb_parameters_read(force) >> i & 1U &&
             count_overlaps(state, arrays, bytes, force->each[i]) > 0))
            return false;
    return true;
}

sb_status sb_check_stepper(const sb_stepper_def *def, void *const *arrays, size_t count, sb_precision precision)
{
    if (!def->method || !def->method->step || !is_unused(def->method->reserved) || !is_unused(def->force.reserved) ||
        !is_unused(def->reserved) || !sb_force_is_valid(&def->force) || (unsigned)precision > SB_F32 ||
        count > SIZE_MAX / 4096 || !arrays_are_valid(&def->force, arrays, count, precision) || !sb_isa_name(def->isa) ||
        (unsigned)def->math > SB_MATH_FAST || (unsigned)def->mode > SB_MODE_BATCH || def->threads < 1 ||
        def->threads > SB_MAX_THREADS || !(def->snap >= 0 && isfinite(def->snap)))
        return SB_INVALID;
    if (!sb_isa_available(def->isa) || !has_precision(def->method->precisions, precision) ||
        !sb_force_has_precision(&def->force, precision))
        return SB_UNSUPPORTED;
#ifndef _OPENMP
    if (def->threads > 1)
        return SB_UNSUPPORTED;
#endif
    return SB_OK;
}

bool sb_arrays_of_particles(const sb_stepper_def *def, const sb_particles *particles, void *arrays[6])
{
    if (!def || !particles)
        return false;
    memcpy(arrays, particles->x, sizeof particles->x);
    memcpy(arrays + 3, particles->v, sizeof particles->v);
    const state_shape shape = sb_describe_force(&def->force, SB_F64).shape;
    return shape.positions == 3 && shape.velocities == 3;
}
