/* The part of a simulation that looks for the events of the scene's conditions. */
#pragma once

#include "analysis/internal/simulation.h"

/* Gives each stepper a watch, if the scene has a condition. Returns SB_NO_MEMORY. Call sb_end_watching either way. */
sb_status sb_begin_watching(const scene *world, simulation *running);

/* Before the steppers are destroyed. */
void sb_end_watching(simulation *running);

/* As sb_simulation_advance. */
sb_status sb_advance_watched(simulation *running, const schedule *plan, uint64_t from, uint64_t to);
