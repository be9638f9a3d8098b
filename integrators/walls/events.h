/* Finds the first thing that happens in each lane between `from` and `to`. */
#pragma once

#include "integrators/walls/contact.h"

/* If a coordinate reaches a wall on the way, or the force lets go of a pinned one, this shortens the lane's `length` to
 * the first such event, and moves its `to` there. Returns those lanes. The length becomes 0 for a coordinate that turns
 * out unable to leave its wall, which is then brought to rest in `from`. */
lane_set sb_find_events(contact *all);
