/* The first pass over a tile of particles that are not coupled. Each takes a whole step, in which a wall holds the
 * coordinates that rest on it. That is the true step for all but the few that this pass picks out. */
#pragma once

#include "integrators/runtime/isa.h"
#include "integrators/walls/walls.h"

static inline bool is_empty(tile_set set)
{
    uint64_t any = 0;
    for (size_t i = 0; i < TILE_WORDS; i++)
        any |= set.word[i];
    return any == 0;
}

typedef struct tile_stepper {
    integrator *method;
    evaluator *force;
    const sb_walls *walls;
    const isa_code *wide, *scalar;
    bool restarts_when_held; /* since what the method carries is only good for the step that made it */
    bool fuses;              /* so a free step rounds otherwise than a held one */
    size_t arrays;           /* of the state and the carried values */
    size_t axes[3];          /* the positions that have a wall */
    size_t axis_count;
    walled_axis stepped[3]; /* each of those, from `saved` to the tile that is under way */

    void *saved;           /* the arrays before the step, SAVED_STRIDE apart */
    void **spare;          /* as many arrays again */
    void **force_arrays;   /* the tile's state, and then the first of `spare` */
    bool *held;            /* as in a job, WALL_TILE apart; and then a row for the particles with nothing held */
    tile_set held_sets[3]; /* what `held` now says of each of `axes` */
    bool expects_rest;     /* some of the last tile's particles rested; this only decides what is tried first */
} tile_stepper;

/* Returns false when out of memory. Free `saved` in the end. */
bool sb_tile_stepper_create(tile_stepper *self, const sb_walls *walls, const integrator_setup *setup,
                            integrator *method);

/* Steps the job, and finds the particles that may have met a wall or left one. Their arrays as they were are in
 * `saved`. */
sb_status sb_step_tile(tile_stepper *self, sb_job *job, tile_set *unsettled);
