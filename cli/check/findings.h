/* What a check found, a row for each quantity. */
#pragma once

#include "analysis/internal/order.h"
#include "cli/check/baseline.h"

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
} finding;

typedef struct findings {
    finding *items;
    size_t count;
} findings;

/* `command` is the converge command for this record, without --dt. `source` says where the order comes from. */
void judge_order(findings *all, const record *now, double expected, const char *source, const char *command);
void judge_against(findings *all, const record *now, const record *before, double slack, const char *command);

/* Passes, with a warning, an order that was cut short, if another problem shows that order for the same method. */
void excuse_round_off(findings *all);

/* Where the positions converge, the velocities must too. Only a failure makes a row. `expected` may be 0. */
void judge_velocities(findings *all, const record *now, const ladder *steps, double expected, const char *command);

/* For --update: a record with an error that is not finite fails. */
void judge_update(findings *all, const record *now, const char *command);

/* A result without an entry, or an entry without a result. */
void judge_missing(findings *all, const record *entry, const char *message);

size_t count_failures(findings all);
void write_findings(table_format format, findings all);
buffer findings_as_junit(findings all);
