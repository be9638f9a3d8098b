/* Races between our own variants: what SIMD and batches gain, and what formulas cost. */
#pragma once

#include "bench/peers/peer_race.h"

/* Prints a table, and returns whether every bound holds. */
bool race_own_variants(const race_problem *drag);
