/* Measures what a baseline records. */
#pragma once

#include "cli/check/baseline.h"
#include "cli/studies/convergence.h"

/* The integrator's verdict and order, once its ladder is climbed. */
record record_order(const request *asked, const order_study *each);

/* Adds runs at the request's dt, or else at a coarse and a fine one of our choosing. */
void record_new_runs(request *asked, const order_study *each, record *now);

/* Adds runs at the dt that the baseline has. Fails with status 2 if --dt asks for others. */
void record_runs_like(request *asked, const order_study *each, const record *before, record *now);

/* Likewise for adaptive runs: at the request's tolerances if `before` is NULL, and otherwise at the baseline's. */
void record_tolerances(request *asked, order_study *each, const record *before, record *now);
