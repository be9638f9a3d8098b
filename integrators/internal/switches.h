/* A switch is a comparison, sign or floor in a force that depends on the time but not on the state, such as
 * sin(t) > 0.9. When it flips is known beforehand, but has to be searched for. */
#pragma once

#include "integrators/internal/program.h"
#include "stepbench/force.h"

/* Makes `jumps`, whose results are the times that the force states, as in t > 3, and `switches` for the rest. If
 * `jumps` is NULL, all are switches. Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_find_jumps(const sb_formula *force, program *jumps, program *switches);

SB_INTERNAL void sb_switches_free(program *switches);

typedef struct interval {
    double low, high;
} interval;

typedef struct switch_search {
    const program *switches; /* its results are the switches */
    const sb_force *force;
    size_t particle;
    sb_precision precision;
    interval *bounds; /* room for one for each node, and one more for each switch */
} switch_search;

/* The first time in (from, to] at which a switch flips, to within a rounding of that time plus `least_gap`. Returns
 * infinity if there is none, and NaN if the search cannot tell. */
SB_INTERNAL double sb_next_flip(const switch_search *search, double from, double to, double least_gap);
