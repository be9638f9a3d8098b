/* The policy `locate`: cut the step at each impact, bounce there, and take the remainder as a fresh step. */
#include <math.h>

#include "integrators/walls/events.h"

static void move_to_event(contact *group)
{
    double *const old = group->from;
    group->from = group->to;
    group->to = old;
}

static bool has_overflowed(const contact *group)
{
    for (size_t i = 0; i < state_size(group->force->shape) * group->size; i++)
        if (!isfinite(group->to[i]))
            return true;
    return false;
}

void sb_locate_impacts(contact *group, double h)
{
    const double start = group->t;
    const bool any_h = group->carries_for_any_h;
    double done = 0;
    double last_flight = h;
    int events = 0;
    bool bounced = sb_contact_bounce(group, group->from);
    group->contacts += bounced;

    for (; done < h && group->status == SB_OK; events++) {
        if (events > SB_MAX_IMPACTS) {
            group->status = SB_ENDLESS_IMPACTS;
            return;
        }
        double length = h - done;
        const bool pinned = sb_contact_pin(group);
        if (bounced && any_h)
            sb_contact_restart(group, group->from, group->t, length);
        if (bounced || pinned)
            sb_contact_try(group, length, group->to);
        bounced = sb_find_event(group, &length);
        if (!bounced)
            break;
        if (length > 0) {
            done = length == h - done ? h : done + length;
            last_flight = length;
            group->t = start + done;
            move_to_event(group);
            (void)sb_contact_bounce(group, group->from);
        }
    }

    if (bounced) /* at the very end of the step */
        memcpy(group->to, group->from, group->values * sizeof(double));
    /* Between two walls, a restitution above 1 overflows the speed long before the count runs out. */
    if (group->status == SB_OK && events > 2 && last_flight < h / SB_MAX_IMPACTS && has_overflowed(group))
        group->status = SB_ENDLESS_IMPACTS;
    if (bounced || (events > 0 && !any_h))
        sb_contact_restart(group, group->to, start + h, h);
    group->contacts += (uint64_t)events;
}
