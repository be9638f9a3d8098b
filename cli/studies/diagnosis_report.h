/* All that is known about one log, and how it is put into words and drawn. */
#pragma once

#include "analysis/internal/explanation.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

/* It points into itself, so it must not be moved. */
typedef struct diagnosis {
    request *asked; /* its reference counts the time from the first row, and may be missing */
    const char *file;
    const char *refusal; /* why the file cannot be used, or NULL; the rest then means nothing */

    sb_log log;
    inquiry given;
    variant plain; /* with the fitted values, if there are any */
    identification found;
    bool *matches;         /* for each method; under --fit, each may match with values of its own */
    mismatch why;          /* only where nothing matches */
    log_accuracy accuracy; /* with no reference, the error is NaN */
    shifted_scene shifted;

    /* Under --fit. */
    explanations fits; /* the values that make a match */
    estimate fitted;   /* has no values if the fit failed */
    bool is_measured;  /* those values are only the best ones, and make no match */
} diagnosis;

/* diagnosis.c. Reads the file, or standard input for "-", and diagnoses it. Fails only where no other file could be
 * diagnosed either. */
void open_diagnosis(request *asked, const inquiry *stated, const parameter_values *wanted, const char *path,
                    diagnosis *known);

void close_diagnosis(diagnosis *known);

/* Whether a change has been shown to make a match. */
static inline bool is_explained(const diagnosis *known)
{
    return known->why.found.count > 0 && !known->why.is_slight;
}

/* Whether the times suggest a round dt, but the match has another. */
static inline bool needs_odd_dt(const diagnosis *known)
{
    const timeline *read = &known->plain.asked.times;
    return known->found.match_count > 0 && known->found.best.times.kind == TIMING_FITTED && read->is_round &&
           !read->drifts;
}

/* Of the methods that are marked. */
words marked_names(const diagnosis *known, const bool *marked);

/* diagnosis_text.c. A few sentences that a person can act on. */
const char *finding_text(const diagnosis *known);

/* mismatch_text.c. The part of those that says why nothing matches. */
const char *mismatch_text(const diagnosis *known);

/* "with c = 0.51", or "at 4 steps a row" */
const char *change_text(const explanation *found);

/* diagnosis_figure.c. The log, the match or the nearest method, and the true motion. */
figure diagnosis_figure(const diagnosis *known);
