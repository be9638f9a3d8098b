/* What theory says of Runge-Kutta methods: their table, and the figure of their stability regions. */
#pragma once

#include "analysis/internal/stability.h"
#include "analysis/internal/stability_function.h"
#include "cli/input/catalogue.h"
#include "cli/output/figure.h"
#include "cli/output/table.h"
#include "integrators/internal/order_conditions.h"

typedef struct theory {
    const sb_method *method;
    const tableau *butcher;
    order_proof proof;
    stability_limits limits;
} theory;

typedef struct theories {
    theory *items;
    size_t count;
    words left_out; /* the names of the methods that have no tableau */
} theories;

theories work_out_theories(methods list);

void write_theories(FILE *out, table_format format, theories all);

/* "sum b_i c_i is 0.25, but order 2 needs 1/2" */
const char *failed_condition_text(const order_proof *proof);

/* Marks each dt times each eigenvalue of `modes`, which may be NULL. */
figure region_figure(theories all, const linear_modes *modes, numbers dts);

/* The points of that figure's outlines and marks, as CSV. */
void write_regions(FILE *out, const figure *plot);
