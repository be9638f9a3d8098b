/* All that is known about one log, and how it is put into words and drawn. */
#pragma once

#include "analysis/internal/diagnosis.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

typedef struct diagnosis {
    request *asked; /* its reference counts the time from the first row, and may be missing */
    const char *file;
    observations data;
    identification found;
    log_accuracy accuracy; /* with no reference, the error is NaN */
} diagnosis;

words matching_names(const diagnosis *known);

/* A few sentences that a person can act on. */
const char *finding_text(const diagnosis *known);

/* The log, the match or the nearest method, and the true motion. */
figure diagnosis_figure(const diagnosis *known);
