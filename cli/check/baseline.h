/* The file of recorded errors. docs/baseline.md describes its format. */
#pragma once

#include <jansson.h>

#include "analysis/internal/order.h"
#include "cli/base/memory.h"
#include "cli/input/request.h"

/* CATALOGUE says which built-in methods there were. The first release had catalogue 1. */
enum { BASELINE_VERSION = 1, CATALOGUE = 2, MAX_BASELINE_BYTES = 20000000 };

typedef enum error_kind { ERROR_LARGEST, ERROR_FINAL, ERROR_ENERGY, ERROR_KINDS } error_kind;

extern const char *const error_names[ERROR_KINDS];

typedef struct recorded_run {
    double dt;
    double errors[ERROR_KINDS];    /* the energy's is NaN where there is none */
    double round_off[ERROR_KINDS]; /* changes smaller than this mean nothing */
} recorded_run;

typedef struct recorded_tolerance {
    double rtol, atol;
    double error, round_off;
    double force_evals; /* NaN for the --exec program */
} recorded_tolerance;

/* One method on one problem. Without runs at a dt it has no verdict either. */
typedef struct record {
    const char *problem, *method;
    sb_verdict verdict;
    double order;
    recorded_run *runs;
    size_t run_count;
    recorded_tolerance *adaptive;
    size_t adaptive_count;
    /* Not in the file. Where the verdict is inconclusive: the last slope, or NaN, and whether round-off cut it short.
     */
    double slope;
    bool met_round_off;
    const char *explanation;
} record;

typedef struct baseline {
    record *records;
    size_t count;
    json_t *settings;           /* an object for each problem */
    bool is_from_first_release; /* which wrote no `catalogue` */
} baseline;

/* Call this before the others. */
baseline empty_baseline(void);

/* Fails with status 2 for a file that is damaged, or from a later version. */
baseline parse_baseline(const char *path, buffer content);
buffer print_baseline(const baseline *recorded);

/* A number that can be read back from the 15 digits that the file keeps. NULL if it is not finite. */
json_t *stored_number(double value);

/* NULL if there is none. */
const record *find_record(const baseline *recorded, const char *problem_name, const char *method);

/* All that the errors depend on, besides the method and dt. */
json_t *settings_of(const request *asked);

/* "c was 0.5, and is now 0.6"; NULL if they are the same. */
const char *settings_difference(json_t *before, json_t *now);
