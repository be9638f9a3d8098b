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
static double size_of(const double vector[3])
{
    const double size = hypot(hypot(vector[0], vector[1]), vector[2]);
    return size > 0 ? size : 1;
}

void sb_spread_starts(const workload *load, const sb_particles *pattern)
{
    const double spread = load->force.coupled ? 0 : SPREAD;
    uint64_t seed = 1;
    for (size_t i = 0; i < pattern->count; i++) {
        const sb_state *start = &load->starts[i % load->start_count];
        sb_state state = *start;
        for (int axis = 0; axis < 3; axis++) {
            const double min = load->walls.min[axis];
            const double max = load->walls.max[axis];
            const double shift = spread * fmin(size_of(start->x), max - min) * (2 * random_unit(&seed) - 1);
            state.x[axis] += state.x[axis] + shift < min || state.x[axis] + shift > max ? -shift : shift;
            state.v[axis] += spread * size_of(start->v) * (2 * random_unit(&seed) - 1);
        }
        sb_particles_set(pattern, i, state);
    }
}

void sb_repeat_pattern(const sb_particles *pattern, const sb_particles *particles)
{
    const sb_precision precision = particles->precision;
    for (size_t first = 0; first < particles->count; first += pattern->count) {
        const size_t bytes = smaller(pattern->count, particles->count - first) * real_size(precision);
        for (int axis = 0; axis < 3; axis++) {
            memcpy(real_at(particles->x[axis], precision, first), pattern->x[axis], bytes);
            memcpy(real_at(particles->v[axis], precision, first), pattern->v[axis], bytes);
        }
    }
}
