/* Which method, precision and step to use. */
#pragma once

#include "analysis/internal/step_search.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

typedef struct alternative {
    const sb_method *method;
    sb_precision precision;
    bool adapts;
    search_result found; /* under a budget, SEARCH_TOO_MANY_STEPS means that not even one step fits */
    double ns;           /* per particle-step */
    double cost_ns;      /* per particle, for the whole run; an estimate unless the search met its goal */
} alternative;

/* What is asked: a tolerance, or else a budget. */
typedef struct advice_def {
    search_def goal;
    double budget_ns; /* for one tick of all particles; 0 if the goal is a tolerance */
    choice_list precisions;
    bool adaptive;   /* adaptive steps compete too */
    bool drops_slow; /* a long search is called off once its method cannot win */
} advice_def;

/* Either the cheapest way to a tolerance, or the least error within a budget. */
typedef struct advice {
    search_def goal;
    double budget_ns;
    bool adaptive;
    size_t particles;
    alternative *items; /* the ranked ones first, best first */
    size_t count, ranked;
    alternative euler; /* in f64, to compare with */
} advice;

/* The request's reference must be open. */
advice give_advice(request *asked, advice_def def);

/* With fixed steps, or with the tolerance that the search has found. */
sb_stepping advised_stepping(const request *asked, const alternative *item);

/* A sentence, if adaptive steps are likely to be much cheaper than all that the plan has; otherwise NULL. */
const char *adaptive_hint(request *asked, const advice *plan);

const char *advice_sentence(const advice *plan);

/* A sentence for each reason why methods are left out of the ranking. */
words advice_exclusions(const advice *plan);

/* `hint` may be NULL. */
void write_advice(FILE *out, table_format format, const request *asked, const advice *plan, const char *hint);

/* One run on a line of the work-precision diagram. */
typedef struct work_point {
    alternative item;
    measurement run;
} work_point;

typedef struct work_diagram {
    work_point *points; /* those of one item are together */
    size_t count;
    words undrawn; /* the methods that have no line */
} work_diagram;

/* Of every method in the plan, and of Euler; or, of many, only of the leaders. */
work_diagram measure_work(request *asked, const advice *plan, bool only_leaders);

/* A sentence that names the undrawn methods. */
const char *undrawn_text(const work_diagram *diagram);

figure work_figure(const request *asked, const advice *plan, const work_diagram *diagram);

/* As CSV. */
void write_work(FILE *out, const work_diagram *diagram);
