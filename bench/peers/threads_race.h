/* Two threads against one, on idle cores and on busy ones. */
#pragma once

#include "bench/peers/peer_race.h"

/* Prints a table, and returns whether its bounds hold. */
bool race_threads(const race_problem *orbit);
