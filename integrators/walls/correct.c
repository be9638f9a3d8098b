/* The policies `clamp` and `reflect`: let the step go through the wall, and correct it afterwards. */
#include <math.h>

#include "integrators/walls/contact.h"

/* Returns whether the coordinate was beyond a wall. */
static bool correct(const contact *group, size_t coordinate, double *x, double *v)
{
    const sb_walls *walls = group->walls;
    const bounds between = group->bounds[coordinate];
    const bool low = *x < between.min;
    if ((!low && !(*x > between.max)) || !isfinite(*x))
        return false;

    const double wall = low ? between.min : between.max;
    const bool outward = low ? *v < 0 : *v > 0;
    if (outward)
        *v = sb_contact_rebound(group, *v);
    const bool at_rest = outward && *v == 0;
    if (walls->impact == SB_IMPACT_CLAMP || at_rest) {
        *x = wall;
    } else {
        const double mirrored = real_round(group->precision, wall + walls->restitution * (wall - *x));
        *x = fmin(fmax(mirrored, between.min), between.max);
    }
    return true;
}

void sb_correct_after_step(contact *group, double h)
{
    if (sb_contact_pin(group))
        sb_contact_try(group, h, group->to);

    uint64_t impacts = 0;
    for (size_t i = 0; i < group->coordinates; i++)
        impacts += correct(group, i, &group->to[i], &group->to[group->coordinates + i]);
    if (impacts > 0)
        sb_contact_restart(group, group->to, group->t + h, h);
    group->contacts += impacts;
}
