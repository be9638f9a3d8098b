#include "integrators/internal/arrays.h"

sb_status sb_particles_alloc(sb_particles *particles, size_t count, sb_precision precision)
{
    *particles = (sb_particles){0};
    if (precision != SB_F64 && precision != SB_F32)
        return SB_INVALID;
    if (count > SIZE_MAX / 2 / STATE_ARRAYS / sizeof(double))
        return SB_NO_MEMORY;

    const size_t stride = array_stride(count, precision);
    void *block = alloc_lines(STATE_ARRAYS * stride * real_size(precision));
    if (!block)
        return SB_NO_MEMORY;
    *particles = particles_in_block(block, stride, count, precision);
    return SB_OK;
}

void sb_particles_free(sb_particles *particles)
{
    free(particles->x[0]);
    *particles = (sb_particles){0};
}

sb_state sb_particles_get(const sb_particles *particles, size_t index)
{
    sb_state state;
    for (int axis = 0; axis < 3; axis++) {
        state.x[axis] = real_get(particles->x[axis], particles->precision, index);
        state.v[axis] = real_get(particles->v[axis], particles->precision, index);
    }
    return state;
}

void sb_particles_set(const sb_particles *particles, size_t index, sb_state state)
{
    for (int axis = 0; axis < 3; axis++) {
        real_set(particles->x[axis], particles->precision, index, state.x[axis]);
        real_set(particles->v[axis], particles->precision, index, state.v[axis]);
    }
}
