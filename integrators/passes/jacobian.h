/* The derivatives of a force's accelerations by its state, from its graph. */
#pragma once

#include "integrators/internal/rules.h"

typedef struct jacobian {
    program code; /* reads the state, and has a result for each derivative that is not always zero */
    int *rows;    /* for each result: which acceleration */
    int *columns; /* and by which of the state's arrays */
} jacobian;

/* Returns SB_NO_MEMORY, or SB_UNSUPPORTED if the graph would be huge. Free `made` either way. */
sb_status sb_differentiate(const sb_formula *force, jacobian *made);

void sb_jacobian_free(jacobian *made);
