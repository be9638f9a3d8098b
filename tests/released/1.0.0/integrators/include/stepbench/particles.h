/* Particles in three dimensions, as one array per coordinate. */
#ifndef STEPBENCH_PARTICLES_H
#define STEPBENCH_PARTICLES_H

#include "base.h"

/* One particle: position in length units, velocity in length per time unit. */
typedef struct sb_state {
    double x[3];
    double v[3];
} sb_state;

/* A view of six arrays that do not overlap, each of `count` doubles (SB_F64) or floats (SB_F32). Point it at arrays
 * of your own, of any length and alignment, or let sb_particles_alloc make them. */
typedef struct sb_particles {
    size_t count;
    sb_precision precision;
    void *x[3];
    void *v[3];
} sb_particles;

/* Makes zeroed arrays, placed for speed. Returns SB_INVALID or SB_NO_MEMORY, and then leaves `particles` empty. */
SB_API sb_status sb_particles_alloc(sb_particles *particles, size_t count, sb_precision precision);

/* Frees what sb_particles_alloc made, and leaves `particles` empty. An empty one may be freed again. */
SB_API void sb_particles_free(sb_particles *particles);

/* `index` must be below `count`. Setting rounds to the particles' precision. */
SB_API sb_state sb_particles_get(const sb_particles *particles, size_t index);
SB_API void sb_particles_set(const sb_particles *particles, size_t index, sb_state state);

#endif
