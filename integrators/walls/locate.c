/* The policy `locate`: cut the step at each impact, bounce there, and take the remainder as a fresh step. */
#include <math.h>

#include "integrators/walls/events.h"

static bool has_overflowed(const contact *all, size_t lane)
{
    for (size_t i = 0; i < state_size(all->force->shape) * all->size; i++)
        if (!isfinite(all->to[i * all->width + lane]))
            return true;
    return false;
}

/* Makes `to` the end of the rest of each lane's step, as if no wall were met on the way. */
static void take_remainders(contact *all, double h)
{
    lane_set is_new = 0;
    for (size_t lane = 0; lane < all->count; lane++) {
        all->length[lane] = h - all->progress[lane].done;
        if (all->progress[lane].events == 0)
            is_new |= only(lane);
    }
    const lane_set left_inside = sb_contact_bounce(all, is_new, all->from);
    all->contacts += left_inside ? count_lanes(left_inside) : 0;
    const lane_set bounced = left_inside | (lanes_in_use(all) & ~is_new);
    const lane_set changed = bounced | sb_contact_pin(all);
    if (all->carries_for_any_h)
        sb_contact_restart(all, bounced, &all->from, all->t, all->length);
    if (changed) {
        sb_contact_try(all, changed, all->length);
        sb_contact_move(all, changed, &all->trial, &all->to);
    }
}

/* Moves `from` to each lane's event, and bounces there. Returns the lanes in which that is the very end of the step. */
static lane_set move_to_events(contact *all, lane_set lanes, double start, double h)
{
    lane_set moved = 0;
    lane_set at_end = 0;
    FOR_EACH_BIT (lane, lanes) {
        progress *so_far = &all->progress[lane];
        const double length = all->length[lane];
        if (length > 0) {
            so_far->done = length == h - so_far->done ? h : so_far->done + length;
            so_far->last_flight = length;
            all->t[lane] = start + so_far->done;
            moved |= only(lane);
        }
        so_far->events++;
        if (!(so_far->done < h))
            at_end |= only(lane);
        else if (so_far->events > SB_MAX_IMPACTS)
            all->status = SB_ENDLESS_IMPACTS;
    }

    /* The lanes that had no event need only their `to` from here on, and the others only their `from`. */
    FOR_EACH_BIT (lane, lanes & ~moved)
        sb_contact_copy(all, lane, all->from, all->to);
    double *const arrived = all->to;
    all->to = all->from;
    all->from = arrived;
    (void)sb_contact_bounce(all, moved, all->from);
    FOR_EACH_BIT (lane, at_end | (lanes_in_use(all) & ~lanes))
        sb_contact_copy(all, lane, all->from, all->to);
    return at_end;
}

lane_set sb_locate_next_impacts(contact *all, double start, double h)
{
    take_remainders(all, h);
    const lane_set cut = sb_find_events(all);
    lane_set stale = cut ? move_to_events(all, cut, start, h) : 0;
    const lane_set finished = stale | (lanes_in_use(all) & ~cut);
    FOR_EACH_BIT (lane, finished) {
        const progress *so_far = &all->progress[lane];
        /* Between two walls, a restitution above 1 overflows the speed long before the count runs out. */
        if (all->status == SB_OK && so_far->events > 2 && so_far->last_flight < h / SB_MAX_IMPACTS &&
            has_overflowed(all, lane))
            all->status = SB_ENDLESS_IMPACTS;
        if (so_far->events > 0 && !all->carries_for_any_h)
            stale |= only(lane);
        all->contacts += (uint64_t)so_far->events;
    }
    sb_contact_restart_at_end(all, stale, start, h);
    return finished;
}
