/* Why a timed row is not on the fast path, which is one fused kernel over whole registers of particles. */
#pragma once

#include "bench/internal/workload.h"

/* One word for the costliest cause, or NULL if there is none. */
const char *slow_path_of(const workload *load, const candidate *entry);

/* Explains each cause once, and names the methods that it slows. */
void note_slow_paths(const sb_benchmark *all);
