/* Formulas of constants, such as 2*pi, for the numbers that users type. */
#pragma once

#include <stepbench/formula.h>

#include "integrators/internal/program.h"

typedef struct named_constant {
    const char *name;
    const double *values;
    bool varies; /* has a value for each result, and otherwise one for all */
} named_constant;

/* Computes the formula `count` times, in f64. A result need not be finite. Returns SB_INVALID, with `error` filled in,
 * or SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_compute_constants(const char *text, const named_constant *names, size_t name_count,
                                           double *results, size_t count, sb_formula_error *error);
