/* Derivatives with respect to time, by the chain rule. */
#pragma once

#include "integrators/graph/graph.h"

/* Replaces each of the places with that of its derivative. Every leaf but the time is held constant, and a jump counts
 * as flat. A lack of memory is noted in the graph. */
void sb_differentiate_in_time(graph *g, int *places, size_t count);
