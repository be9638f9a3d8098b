/* One interleaved race between two of our own variants. */
#pragma once

#include "bench/peers/peer_race.h"

typedef struct runner {
    workload load;
    candidate entry;
    uint64_t least_steps; /* in a sample; 0 for as many as fill its usual time */
} runner;

runner runner_for(const race_problem *raced, const char *method, size_t particles);

/* Prints a row of the table, and returns whether its bound holds. A positive bound is a floor for the time of `slow`
 * over that of `fast`, and a negative one a ceiling. */
bool race_pair(const char *what, runner slow, runner fast, double bound);
