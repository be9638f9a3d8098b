/* Finds the first thing that happens to a group between `from` and `to`. */
#pragma once

#include "integrators/walls/contact.h"

/* `to` is where a step of `*length` ends. If a coordinate reaches a wall on the way, or the force lets go of a pinned
 * one, this shortens `*length` to the first such event, moves `to` there, and returns true. The length becomes 0 for
 * a coordinate that turns out unable to leave its wall, which is then brought to rest in `from`. */
bool sb_find_event(contact *group, double *length);
