/* Summaries of timing samples that a few interrupted ones cannot move. */
#pragma once

#include "bench/sampler.h"

typedef struct time_ratio {
    double value;
    double low, high; /* the 95% interval */
} time_ratio;

/* `count` is from 1 to MAX_ROUNDS. */
double median_of(const double *samples, int count);
double interquartile_range(const double *samples, int count);

/* The time of `a` over that of `b`, from the pairs of samples that shared a round. */
time_ratio ratio_of(const timing *a, const timing *b);

static inline bool differs_clearly(time_ratio ratio)
{
    return ratio.low > 1 || ratio.high < 1;
}
