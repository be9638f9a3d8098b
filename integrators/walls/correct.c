/* The policies `clamp` and `reflect`: let the step go through the wall, and correct it afterwards. */
#include <math.h>

#include "integrators/walls/contact.h"

/* Returns whether the coordinate was beyond a wall. */
static bool correct(const contact *all, bounds between, double *x, double *v)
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
    if (all->force->coupled && sb_contact_pin(all)) {
        all->length[0] = h;
        sb_contact_try(all, only(0), all->length);
        sb_contact_move(all, only(0), &all->trial, &all->to);
    } else if (!all->force->coupled && all->method->start) {
        (void)sb_contact_pin(all);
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
