/* What a check found, a row for each quantity. */
#pragma once

#include "cli/check/baseline.h"
#include "cli/check/lookalike.h"

/* How far a measured order may fall short. */
#define ORDER_SLACK 0.3

/* A slope that is still on its way to an order has at least this share of it. A lower one points to a lower order. */
#define NEARLY 0.8

typedef enum finding_status { STATUS_PASS, STATUS_FAIL, STATUS_IMPROVED, STATUS_UPDATED } finding_status;

typedef struct finding {
    const char *method, *problem, *quantity;
    double dt; /* NaN for the order */
    double baseline, value;
    const char *verdict; /* for the order */
    finding_status status;
    const char *message;   /* for a failure: what got worse, and by how much */
    const char *command;   /* that shows it; may be NULL */
    bool is_from_baseline; /* for the order, which may also be held to an expected one */
    bool shows_order;      /* the expected order was measured, which "exact" does not do */
    bool is_cut_short;     /* it failed only in that round-off came before the slope had settled */
    double rtol;           /* of an adaptive run, which has no dt; otherwise 0 */
    bool is_probe;         /* it is about no one problem */

    subject tested;             /* all zero for a probe, and for a missing entry */
    const char *cause;          /* of a failure, if an experiment shows one */
    const likeness *likenesses; /* for the order, once they have been needed */
} finding;

typedef struct findings {
    finding *items;
    size_t count;
} findings;

static inline bool is_about_order(const finding *found)
{
    return found->verdict != NULL;
}

static inline bool fit_reaches(const order_fit *fit, double order)
{
    return fit->verdict == SB_EXACT || (fit->verdict == SB_CONVERGES && fit->order >= order - ORDER_SLACK);
}

/* `source` says where the order comes from. An order of 0 asks only that it converges. */
void judge_order(findings *all, const record *now, double expected, const char *source, subject tested);
void judge_against(findings *all, const record *now, const record *before, double slack, subject tested);

/* For the uneven frames of --thorough. */
void judge_on_frames(findings *all, const record *now, bool converges, subject tested);

/* `failure` is NULL for a pass. */
void judge_probe(findings *all, const char *method, const char *quantity, const char *failure, const char *cause);

/* Passes, with a warning, an order that was cut short, if another problem shows that order for the same method. */
void excuse_round_off(findings *all);

/* Where the positions converge, the velocities must too. Only a failure makes a row. `expected` may be 0. */
void judge_velocities(findings *all, const record *now, double expected, subject tested);

/* For --update: a record with an error that is not finite fails. */
void judge_update(findings *all, const record *now, subject tested);

/* Of the adaptive runs. `before` is NULL for --update. */
void judge_tolerances(findings *all, const record *now, const record *before, double slack, subject tested);

/* A result without an entry, or an entry without a result. */
void judge_missing(findings *all, const record *entry, const char *message);

size_t count_failures(findings all);
void write_findings(table_format format, findings all);
buffer findings_as_junit(findings all);
