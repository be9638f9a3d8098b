#include "bench/timing/spread.h"

#include <math.h>

#include "bench/sampling/random.h"
#include "integrators/internal/arrays.h"

static const double SPREAD = 0.02;

size_t sb_pattern_length(const workload *load)
{
    return load->force.coupled ? load->start_count : round_up(SPREAD_PATTERN, load->start_count);
}

/* A vector of zeros has no size of its own to go by. */
static double size_of(const double *vector, size_t count)
{
    double size = 0;
    for (size_t i = 0; i < count; i++)
        size = hypot(size, vector[i]);
    return size > 0 ? size : 1;
}

void sb_spread_starts(const workload *load, const state_arrays *pattern)
{
    const double spread = load->force.coupled ? 0 : SPREAD;
    const size_t positions = position_count(pattern->shape), width = state_size(pattern->shape);
    uint64_t seed = 1;
    for (size_t i = 0; i < pattern->count; i++) {
        const double *x = (const double *)load->starts + i % load->start_count * width, *v = x + positions;
        const double reach = size_of(x, positions), speed = size_of(v, positions);
        for (size_t axis = 0; axis < positions; axis++) {
            const double min = axis < 3 ? load->walls.min[axis] : -HUGE_VAL;
            const double max = axis < 3 ? load->walls.max[axis] : HUGE_VAL;
            const double shift = spread * fmin(reach, max - min) * (2 * random_unit(&seed) - 1);
            real_set(state_array(pattern, axis), pattern->precision, i,
                     x[axis] + (x[axis] + shift < min || x[axis] + shift > max ? -shift : shift));
            real_set(state_array(pattern, positions + axis), pattern->precision, i,
                     v[axis] + spread * speed * (2 * random_unit(&seed) - 1));
        }
        /* A variable of first order has a unit of its own, and may have to keep its sign, as a population does. */
        for (size_t k = 2 * positions; k < width; k++)
            real_set(state_array(pattern, k), pattern->precision, i,
                     x[k] * (1 + spread * (2 * random_unit(&seed) - 1)));
    }
}

void sb_repeat_pattern(const state_arrays *pattern, const state_arrays *particles)
{
    const sb_precision precision = particles->precision;
    for (size_t first = 0; first < particles->count; first += pattern->count) {
        const size_t bytes = smaller(pattern->count, particles->count - first) * real_size(precision);
        for (size_t k = 0; k < state_size(particles->shape); k++)
            memcpy(real_at(state_array(particles, k), precision, first), state_array(pattern, k), bytes);
    }
}
