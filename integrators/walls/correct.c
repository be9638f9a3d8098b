/* The policies `clamp` and `reflect`: let the step go through the wall, and correct it afterwards. */
#include <math.h>

#include "integrators/walls/contact.h"

/* Returns whether the coordinate was beyond a wall. */
static inline bool correct(const contact *all, bounds between, double *x, double *v)
{
    const sb_walls *walls = all->walls;
    const bool low = *x < between.min;
    if ((!low && !(*x > between.max)) || !isfinite(*x))
        return false;

    const double wall = low ? between.min : between.max;
    const bool outward = low ? *v < 0 : *v > 0;
    if (outward)
        *v = rebound_from(all, *v);
    const bool at_rest = outward && *v == 0;
    if (walls->impact == SB_IMPACT_CLAMP || at_rest) {
        *x = wall;
    } else {
        const double mirrored = real_round(all->precision, wall + walls->restitution * (wall - *x));
        *x = mirrored > between.max ? between.max : mirrored >= between.min ? mirrored : between.min;
    }
    return true;
}

lane_set sb_correct_after_step(contact *all, double start, double h)
{
    /* A tile's step was held where it rests, so only the new carried values need to know of that. Coupled particles
     * have taken theirs freely. */
    if (sb_contact_pin(all) && all->force->coupled) {
        all->length[0] = h;
        sb_contact_try(all, only(0), all->length);
        sb_contact_move(all, only(0), &all->trial, &all->to);
    }

    lane_set corrected = 0;
    for (size_t i = 0; i < all->walled; i++) {
        const bounds between = all->bounds[i];
        double *const x = positions_in(all, all->to, i);
        double *const v = velocities_in(all, all->to, i);
        for (size_t lane = 0; has_wall(between) && lane < all->count; lane++) {
            if (correct(all, between, &x[lane], &v[lane])) {
                corrected |= only(lane);
                all->contacts++;
            }
        }
    }
    sb_contact_restart_at_end(all, corrected, start, h);
    return lanes_in_use(all);
}

void sb_correct_in_place(contact *all, const sb_job *job, const tile_set *particles)
{
    const sb_precision precision = all->precision;
    for (size_t k = 0; k < all->walled; k++) {
        const bounds between = all->bounds[k];
        void *const positions = real_at(job->arrays[k], precision, job->offset);
        void *const velocities = real_at(job->arrays[all->coordinates + k], precision, job->offset);
        for (size_t word = 0; has_wall(between) && word < TILE_WORDS; word++) {
            FOR_EACH_BIT (bit, particles->word[word]) {
                const size_t i = word * WORD_BITS + bit;
                double x = real_get(positions, precision, i);
                double v = real_get(velocities, precision, i);
                all->contacts += correct(all, between, &x, &v);
                real_set(positions, precision, i, x);
                real_set(velocities, precision, i, v);
            }
        }
    }
}
