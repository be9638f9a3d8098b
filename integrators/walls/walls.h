/* Walls, for any method: step a tile freely, screen it for particles that may have touched a wall, and work out what
 * really happened to each of those. */
#pragma once

#include "integrators/engine.h"

/* Checks the walls, and puts them into the plan, rounded inward so that a particle on one is never beyond it. */
sb_status sb_plan_walls(sb_plan *plan, const sb_walls *walls);

/* Allocates the engine's `saved` and `contact`. */
bool sb_equip_for_walls(sb_engine *engine);

sb_status sb_step_between_walls(const sb_step *step);

void sb_snap_positions(const sb_particles *particles, double quantum, const sb_walls *walls);
