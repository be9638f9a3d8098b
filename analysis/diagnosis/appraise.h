/* How wrong a log is, and what would do better. */
#pragma once

#include "analysis/diagnosis/identify.h"
#include "analysis/reference/reference.h"

typedef struct appraisal {
    double error;  /* the largest distance from the true motion */
    bool is_true;  /* to within the printed digits and round-off */
    bool blows_up; /* it overflows, or its error dwarfs the motion */

    /* The rest is judged over the first `rows_compared` rows. */
    size_t rows_compared;
    bool matches_differ;     /* more digits would tell them apart */
    bool digits_dominate;    /* the match itself is much closer to the true motion than the log is */
    const sb_method *better; /* NULL if none is much better; it runs in f64, locates impacts and does not snap */
    double gain;             /* how many times closer that would be; infinite if it is exact */
} appraisal;

/* `truth` counts its time from the first row. Fails as sb_reference_seek and sb_simulation_create do. */
sb_status sb_appraise(const evidence *seen, const lineup *suspects, const identity *found, reference *truth,
                      appraisal *result);

/* How far a theory is from the log at one row. */
sb_status sb_miss_at_row(const evidence *seen, const theory *tried, size_t row, sb_state *miss);

static inline double elapsed_at_row(const timeline *times, size_t row)
{
    return time_of_row(times, row) - time_of_row(times, 0);
}
