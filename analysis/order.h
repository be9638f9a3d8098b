/* Reads a verdict and an order from errors at several dt. Every test in here is a ratio, so units do not matter. */
#pragma once

#include <stepbench/analysis.h>

#include "analysis/measure.h"

enum { MAX_RUNGS = 64 };

typedef struct order_fit {
    sb_verdict verdict;
    double order;       /* NaN unless it converges */
    size_t first, last; /* the rungs that the order was fitted to */
    bool settled;       /* finer steps would not change the answer */
    bool scattered;     /* the errors only scatter about the line */
    size_t usable;      /* the rungs that come before round-off takes over */
    bool at_floor;      /* the finest rungs show only round-off */
} order_fit;

/* `rungs` go from the largest dt to the smallest. */
order_fit sb_fit_order(const measurement *rungs, size_t count, sb_precision precision);

/* Of log error on log dt. */
double sb_slope_between(const measurement *coarse, const measurement *fine);
