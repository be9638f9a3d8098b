/* Private to this folder: whether one hypothesis reproduces a log, and if not, where it departs. */
#pragma once

#include "analysis/diagnosis/sensitivity.h"

enum { EARLY_ROWS = 3, EVEN_CHECKPOINTS = 64, MOST_CHECKPOINTS = 2 * EVEN_CHECKPOINTS };

typedef struct comparison {
    hypothesis tried; /* with its dt, if that had to be fitted */
    size_t rows;      /* how many rows, from the first, it reproduces */
    /* States of the run, at even intervals and just before the places where methods are likeliest to differ: an impact,
     * a jump in the force, and the departure from the log. */
    size_t checkpoint_rows[MOST_CHECKPOINTS];
    double *checkpoints; /* the caller's room for that many states, or NULL to keep none */
    size_t checkpoint_count;
} comparison;

/* `drifts` allows for round-off that builds up. `shared` is used past LONG_LOG rows, and may serve all hypotheses that
 * differ only in their method; the caller destroys its `spread`. Fails only as sb_simulation_create does. */
sb_status sb_compare_with_log(const observations *data, const hypothesis *tried, bool drifts,
                              shared_sensitivity *shared, comparison *result);

/* Whether a method takes the same steps as the one in `known`, as far as the log could show. Only a few steps from
 * each checkpoint are tried. */
sb_status sb_is_equivalent(const observations *data, const comparison *known, const sb_method *method,
                           bool *is_equivalent);
