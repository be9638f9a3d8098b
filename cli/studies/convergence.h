/* Error against dt, for each method and for the --exec program. */
#pragma once

#include "analysis/ladder.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

/* One integrator. */
typedef struct contestant {
    const char *name;
    const sb_method *method; /* NULL for the --exec program */
    int style;
    subject tested;
    ladder steps;
} contestant;

typedef struct contestants {
    contestant *items;
    size_t count;
} contestants;

/* The request's reference must be open. */
contestants enter_contestants(request *asked);

/* Fills in each one's ladder: at `dts`, or if that is NULL at the steps that the fit needs. */
void climb_ladders(request *asked, contestants all, const numbers *dts);

/* Returns whether every run has a result. */
bool write_convergence(FILE *out, table_format format, const request *asked, contestants all);

figure convergence_figure(const request *asked, contestants all);

/* "order 3.99", or the verdict. */
const char *fit_text(const order_fit *fit);

/* Why the contestant's verdict is inconclusive, and what to try, as sentences. */
const char *inconclusive_text(const request *asked, const contestant *each);

/* Says that for each such contestant: below a table for people, and otherwise on standard error. */
void explain_inconclusive(const table *rows, const request *asked, contestants all);
