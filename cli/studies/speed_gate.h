/* What bench holds its rows to: the time of a rival, and the true ends of the timed particles. */
#pragma once

#include "cli/studies/cost.h"

/* Fails with status 2 if the options for ratios contradict each other, or lack one another. */
void check_ratio_options(const options *all);

/* Gives each row its `rival`: the row of `against` that has the same settings, or its namesake in --against-plugin. The
 * latter are added at the end. `against` may be NULL. */
void find_rivals(const request *asked, sb_benchmark *all, const sb_method *against);

/* Whether two rows have the same settings, but for the method and perhaps the number of particles. */
bool differ_only_in_method(const candidate *a, const candidate *b, bool or_particles);

typedef enum gate_result { GATE_NOT_HELD, GATE_PASS, GATE_IN_DOUBT, GATE_FAIL } gate_result;

typedef struct judged_row {
    time_ratio ratio; /* NaN without a rival */
    gate_result result;
    const char *reason; /* for a failure or a doubt */
} judged_row;

/* One for each of the first `rows` entries, which have been timed. Warns of a plug-in that ends in the wrong place. */
judged_row *judge_rows(const request *asked, const sb_benchmark *all, size_t rows);

/* For the table; NULL for a row that is held to nothing. */
const char *gate_text(gate_result result);

/* Gives the reasons on standard error, and writes --junit. Returns whether any row fails. */
bool report_gate(const request *asked, const sb_benchmark *all, const judged_row *rows);
