/* A state is a row of doubles: the positions, their velocities, and then the variables of first order. A particle's is
 * x, y, z, vx, vy and vz, as in sb_state.
 *
 * The variables are what a user's equations name: the positions and those of first order. Errors are distances over
 * them. */
#pragma once

#include "analysis/internal/vectors.h"
#include "integrators/internal/integrator.h"
#include "integrators/internal/kernels.h"

#define PARTICLE_SHAPE ((state_shape){3, 3})

static inline size_t position_count(state_shape shape)
{
    return (size_t)shape.positions;
}

static inline size_t variable_count(state_shape shape)
{
    return (size_t)shape.velocities;
}

/* Where variable i is in a state. */
static inline size_t variable_place(state_shape shape, size_t i)
{
    return i < position_count(shape) ? i : position_count(shape) + i;
}

static inline bool is_velocity(state_shape shape, size_t place)
{
    return place >= position_count(shape) && place < 2 * position_count(shape);
}

/* Tables give the variables first, and then the velocities. This is where column k of those is in a state. */
static inline size_t column_place(state_shape shape, size_t k)
{
    const size_t variables = variable_count(shape);
    return k < variables ? variable_place(shape, k) : position_count(shape) + k - variables;
}

/* Over the variables. With `b` NULL it is the distance from the origin. Infinite if any is not finite. */
static inline double state_distance(state_shape shape, const double *a, const double *b)
{
    const size_t skipped = 2 * position_count(shape);
    const double apart = distance_over(position_count(shape), a, b);
    return skipped == state_size(shape)
               ? apart
               : hypot(apart, distance_over(state_size(shape) - skipped, a + skipped, b ? b + skipped : NULL));
}

/* Likewise over the velocities. */
static inline double velocity_distance(state_shape shape, const double *a, const double *b)
{
    return distance_over(position_count(shape), a + shape.positions, b ? b + shape.positions : NULL);
}

/* For the code that only particles reach, such as a closed form. */
static inline sb_state as_particle(const double *state)
{
    sb_state particle;
    memcpy(&particle, state, sizeof particle);
    return particle;
}

/* The states of many particles as a stepper takes them: an array for each place in a state. */
typedef struct state_arrays {
    state_shape shape;
    size_t count;
    sb_precision precision;
    void *block;
    size_t stride; /* elements from one array to the next */
} state_arrays;

static inline void *state_array(const state_arrays *all, size_t place)
{
    return real_at(all->block, all->precision, place * all->stride);
}

/* Zeroed. Release them with free(block). Returns SB_INVALID or SB_NO_MEMORY, and then there are none. */
static inline sb_status alloc_states(state_arrays *made, state_shape shape, size_t count, sb_precision precision)
{
    *made = (state_arrays){0};
    if (precision != SB_F64 && precision != SB_F32)
        return SB_INVALID;
    const size_t stride = array_stride(count, precision);
    const bool fits = count <= SIZE_MAX / 2 / sizeof(double) / (state_size(shape) + 1);
    void *block = fits ? alloc_lines(state_size(shape) * stride * real_size(precision)) : NULL;
    if (block)
        *made = (state_arrays){shape, count, precision, block, stride};
    return block ? SB_OK : SB_NO_MEMORY;
}

static inline state_arrays slice_states(const state_arrays *all, size_t first, size_t count)
{
    return (state_arrays){all->shape, count, all->precision, real_at(all->block, all->precision, first), all->stride};
}

/* A view of what sb_particles_alloc made. */
static inline state_arrays states_of_particles(const sb_particles *particles)
{
    return (state_arrays){PARTICLE_SHAPE, particles->count, particles->precision, particles->x[0],
                          array_stride(particles->count, particles->precision)};
}

static inline void get_state(const state_arrays *all, size_t index, double *state)
{
    for (size_t k = 0; k < state_size(all->shape); k++)
        state[k] = real_get(all->block, all->precision, k * all->stride + index);
}

static inline void set_state(const state_arrays *all, size_t index, const double *state)
{
    for (size_t k = 0; k < state_size(all->shape); k++)
        real_set(all->block, all->precision, k * all->stride + index, state[k]);
}

static inline void copy_state(const state_arrays *to, size_t index, const state_arrays *from, size_t source)
{
    for (size_t k = 0; k < state_size(to->shape); k++)
        real_set(state_array(to, k), to->precision, index, real_get(state_array(from, k), from->precision, source));
}

/* Of each array, to free. NULL when out of memory. */
static inline void **array_addresses(const state_arrays *all)
{
    void **arrays = calloc(state_size(all->shape) + 1, sizeof *arrays);
    for (size_t k = 0; arrays && all->block && k < state_size(all->shape); k++)
        arrays[k] = state_array(all, k);
    return arrays;
}

/* Like sb_stepper_create. */
static inline sb_status create_stepper(const sb_stepper_def *def, const state_arrays *all, sb_stepper **stepper)
{
    *stepper = NULL;
    void **arrays = array_addresses(all);
    const sb_status status =
        arrays ? sb_stepper_create_over(def, arrays, all->count, all->precision, stepper) : SB_NO_MEMORY;
    free(arrays);
    return status;
}

static inline state_shape shape_of_force(const sb_force *force)
{
    const sb_formula *formula = sb_formula_of(force);
    return formula ? formula->shape : PARTICLE_SHAPE;
}

/* The arrays of a state, and those that the method carries beside them. A method's own count is for a particle. */
static inline size_t arrays_stepped(const sb_method *method, state_shape shape)
{
    const method_rule *rule = sb_rule_of(method);
    return is_explicit(rule) ? (size_t)first_array_of(rule, shape, 2 + rule->carried)
                             : state_size(shape) + (size_t)method->carried;
}
