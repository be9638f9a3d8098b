/* Start states that differ from particle to particle, and are the same on every run. */
#pragma once

#include "bench/internal/workload.h"

/* The states repeat after this many, which keeps the copy to restore from small. */
enum { SPREAD_PATTERN = 4096 };

/* The length of the pattern: a multiple of the number of starts, so that it lines up with their parameters. */
size_t sb_pattern_length(const workload *load);

/* Moves each start by up to 2% of its position and of its speed, and keeps it within the walls. The bodies of a coupled
 * force stay as they are. */
void sb_spread_starts(const workload *load, const state_arrays *pattern);

/* Fills `particles` with repeats of `pattern`, in the same precision. */
void sb_repeat_pattern(const state_arrays *pattern, const state_arrays *particles);
