/* Error against dt, for each method and for the --exec program. */
#pragma once

#include "analysis/internal/order.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

/* One integrator, and its errors at several dt. */
typedef struct order_study {
    const char *name;
    const sb_method *method; /* NULL for the --exec program */
    int style;
    tested_integrator program; /* only for the --exec program */
    bool takes_fixed_steps;    /* under this request */
    bool takes_tolerances;     /* it can, whether or not there are any */
    ladder steps;
    bool user_chose_steps;
    measurement *adaptive; /* one for each tolerance */
    size_t adaptive_count;
} order_study;

typedef struct order_studies {
    order_study *items;
    size_t count;
} order_studies;

/* The request's reference must be open. */
order_studies begin_order_studies(request *asked);

/* Fills in each one's ladder: at `dts`, or if there are none at the steps that the fit needs. */
void measure_orders(request *asked, order_studies all, numbers dts);

/* Fills in each one's adaptive runs, at the request's tolerances. For auto they end where round-off begins. */
void measure_tolerances(request *asked, order_studies all);

/* Like measure_error, for the --exec program too. */
measurement measure_one_run(request *asked, const order_study *each, double dt);
measurement measure_adaptive_run(request *asked, const order_study *each, double rtol, double atol);

/* Says why each adaptive run that could not go on did not. */
void report_adaptive_runs(order_studies all);

/* Returns whether every run has a result. */
bool write_convergence(FILE *out, table_format format, const request *asked, order_studies all);

figure convergence_figure(const request *asked, order_studies all);

/* Error against tolerance; or, beside fixed steps, against evaluations. */
figure tolerance_figure(const request *asked, order_studies all);

/* "order 3.99", or the verdict. */
const char *fit_text(const order_fit *fit);

/* Why the integrator's verdict is inconclusive, and what to try, as sentences. */
const char *inconclusive_text(const request *asked, const order_study *each);

/* Says that for each such integrator: below a table for people, and otherwise on standard error. */
void explain_inconclusive(const table *rows, const request *asked, order_studies all);
