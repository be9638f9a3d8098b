/* Whether adaptive steps would save work on a report's problem, and how much. */
#pragma once

#include "cli/studies/advice.h"
#include "cli/studies/convergence.h"

typedef struct adaptive_gain {
    order_studies methods; /* the report's own and the adaptive ones; none if adaptive steps do not help */
    order_studies added;   /* those of them that are not the report's own */
    double tolerance;
    const char *name, *fixed_name; /* the cheapest of each kind; the second is NULL if none meets the tolerance */
    measurement run;
    double fixed_evaluations;
} adaptive_gain;

/* They help if they meet the plan's tolerance with under half the evaluations of any fixed step. */
adaptive_gain find_adaptive_gain(request *asked, order_studies own, const advice *plan);

figure adaptive_gain_figure(const request *asked, const adaptive_gain *gain);
const char *adaptive_gain_caption(const adaptive_gain *gain);
