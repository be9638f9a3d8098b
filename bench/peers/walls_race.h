/* What walls cost, over free flight. */
#pragma once

#include "bench/peers/peer_race.h"

/* Prints a table, for AVX2 and AVX-512 or else the default ISA. Returns whether every bound holds. */
bool race_walls(const race_problem *drag);
