/* Private to this folder: what the searches for a cause share. */
#pragma once

#include "analysis/diagnosis/observations.h"
#include "analysis/internal/explanation.h"

/* On fewer rows than this, almost any change could make a match. */
enum { FEWEST_ROWS = 6 };

typedef struct investigation {
    const inquiry *given;
    explanations *found;
    size_t *followed; /* by each method, in the latest call of sb_identify_among or sb_try_change */
    double budget;    /* what is left, in the units of sb_cost_of_rows */
    /* A run in f32 is allowed more round-off, and so would let a value be rounded too far. */
    bool needs_f64;       /* sb_follow then tries no f32 */
    bool followed_in_f64; /* in its latest call */
} investigation;

/* Empties `found`. Returns false when out of memory. Free `followed` at the end. */
bool sb_open_investigation(const inquiry *given, explanations *found, investigation *opened);

/* Gives the number of rows that one method reproduces, of the first `rows`. It is 0 if the method cannot run. */
sb_status sb_follow(investigation *in, const variant *on, size_t method, size_t rows, size_t *followed);

/* Like sb_identify, for the methods that `only` marks, or all if it is NULL. It fills in `in->followed`. */
sb_status sb_identify_among(investigation *in, variant *on, const bool *only, identification *found);

/* Tries every method under the change of `proposed`, or those that `only` marks, and records it if any match. */
sb_status sb_try_change(investigation *in, explanation proposed, const bool *only, bool *matches);

/* parameter_search.c. Fits the parameters for each method, under the rest of `proposed`, and records the matches.
 * `followed` has the rows that each method reproduces before the fit, or is NULL. */
sb_status sb_search_parameters(investigation *in, explanation proposed, const parameter_values *unknown,
                               const size_t *followed, bool *matches);

/* substep_search.c */
sb_status sb_search_substeps(investigation *in, const size_t *followed);

/* nearest.c. Fills in `nearest`, `leader`, `odd_steps` and `scatter`. */
sb_status sb_find_nearest(const variant *plain, const size_t *followed, mismatch *result);
