/* Which method, precision and step to use. */
#pragma once

#include "analysis/internal/step_search.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

typedef struct alternative {
    const sb_method *method;
    sb_precision precision;
    search_result found; /* under a budget, SEARCH_TOO_MANY_STEPS means that not even one step fits */
    double ns;           /* per particle-step */
    double cost_ns;      /* per particle, for the whole run; an estimate unless the search met its goal */
} alternative;

/* Either the cheapest way to a tolerance, or the least error within a budget. */
typedef struct advice {
    search_def goal;
    double budget_ns; /* for one tick of all particles; 0 if the goal is a tolerance */
    size_t particles;
    alternative *items; /* the ranked ones first, best first */
    size_t count, ranked;
    alternative euler; /* in f64, to compare with */
} advice;

/* The request's reference must be open. */
advice give_advice(request *asked, search_def goal, double budget_ns, choice_list precisions);

const char *advice_sentence(const advice *plan);

/* A sentence for each reason why methods are left out of the ranking. */
words advice_exclusions(const advice *plan);

void write_advice(FILE *out, table_format format, const request *asked, const advice *plan);

/* The work-precision diagram of the leaders, and of Euler. */
figure advice_figure(request *asked, const advice *plan);
