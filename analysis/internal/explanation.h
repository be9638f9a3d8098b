/* Finds out why no method reproduces a log, and fits parameters to one. docs/diagnose.md describes the results.
 *
 * Each possible cause is a change to what the user told us, such as another value of c. A change counts only if some
 * method then passes the very test of sb_identify, on every row. */
#pragma once

#include "analysis/internal/diagnosis.h"

/* Parameters */

/* Anything that the user can set. */
typedef struct parameter {
    const char *name;
    double value;
    slot_set slots;      /* that take the value; a model's wall may have two */
    int place;           /* in the start state, or -1 */
    const char *formula; /* that computes it from the parameters before it, or NULL */
    const char *read_as; /* its name in those formulas, or NULL if none reads it */
    bool is_fixed;       /* a model has it as a constant, or one that follows from it */
} parameter;

enum { MOST_FITTED = 24 };

typedef struct parameter_values {
    size_t count;
    const parameter *of[MOST_FITTED];
    double value[MOST_FITTED];
} parameter_values;

/* Changes (variant.c) */

/* A log, and all that the user has said of it. */
typedef struct inquiry {
    const sb_log *log;
    const scene *world; /* with one particle, at the problem's own start */
    const parameter *parameters;
    size_t parameter_count;
    search_space space;
} inquiry;

typedef enum cause {
    CAUSE_NONE,
    CAUSE_PARAMETER,
    CAUSE_TIME_SHIFT,
    CAUSE_LATE_START,
    CAUSE_SUBSTEPS,
    CAUSE_IMPACT,
    CAUSES
} cause;

/* Row i is read with the time of row i + `time`, and so on. Row -1 is the problem's own start, a step before row 0. */
typedef struct row_offsets {
    int time, position, velocity;
} row_offsets;

/* All zero changes nothing. */
typedef struct change {
    row_offsets offsets;
    int substeps;
    bool has_impact;
    sb_impact impact;
    parameter_values set;
} change;

/* An inquiry after a change. It points into itself, so it must not be moved. */
typedef struct variant {
    observations data;
    hypothesis asked; /* without a method */
    int wall;         /* the slot of a wall that the first row is beyond, or -1 */

    const inquiry *given;
    change made;
    sb_log log;
    double *columns; /* the log's, where they had to be copied */
    scene world;
    setup particle;
    double *values; /* of each parameter */
    struct named_constant *names;
    size_t name_count;
} variant;

/* Returns SB_INVALID if the change makes no sense, as a negative restitution does. Destroy it in any case. */
sb_status sb_variant_create(const inquiry *given, const change *made, variant *result);

void sb_variant_destroy(variant *changed);

/* Gives it these values, besides those of its change, as if the user had. Fails as sb_variant_create does. */
sb_status sb_variant_set(variant *changed, const parameter_values *set);

/* A run of one method on a variant, in f64 if it can be. */
hypothesis sb_run_of(const variant *on, size_t method);

/* Explanations (causes.c) */

/* A change under which some methods match. */
typedef struct explanation {
    cause kind; /* CAUSE_NONE if it changes several parameters at once */
    change made;
    int most_substeps; /* the numbers from made.substeps up to this match too; INT_MAX if all larger ones do */
    hypothesis best;   /* the first method that matches; its timeline is no longer valid */
    size_t method;     /* that one's place in the search space */
    size_t match_count;
    int complexity; /* about the number of digits that it takes to state the change */
} explanation;

/* Such as a shift of the rows, or c = 0.51. */
static inline bool is_simple(const explanation *found)
{
    return found->kind != CAUSE_NONE && found->complexity <= 3;
}

enum { MOST_EXPLANATIONS = 8 };

typedef struct explanations {
    explanation of[MOST_EXPLANATIONS]; /* the simplest ones, in order */
    size_t count;
    bool has_cause[CAUSES];
    bool *methods; /* the caller's array: for each method of the search space, whether some change makes it match */
} explanations;

/* What is known of a log that nothing matches. */
typedef struct mismatch {
    explanations found;
    /* Some method misses by so little that a wrong change could make a match by chance. There are then no causes, and
     * `found` has only what might be one. */
    bool is_slight;
    bool velocity_is_far_off; /* a start velocity makes a match, and differs by more than a step would change it */

    bool *nearest;  /* the caller's array, with an element for each method */
    size_t leader;  /* the best of them */
    size_t departs; /* the row, from 0, at which it parts from the log */

    /* These are known only where there is no explanation. */
    bool is_only_closest; /* no method explains more than another, so distance chose the nearest */
    size_t odd_steps; /* that the leader gets wrong if each starts from the log; 0 unless the log has the whole state */
    bool positions_agree, velocities_agree; /* in all of those steps */
    double scatter; /* the standard deviation of noise in the positions, or 0 if there is none to see */
    parameter_values fitted_in_vain; /* these parameters were fitted for every method, and made no match */
} mismatch;

/* `found` is what sb_identify says of `plain`, and has no match. The caller fills in the result's two arrays. Fails
 * only for want of memory. */
sb_status sb_explain(const variant *plain, const identification *found, mismatch *result);

/* Fits (fit.c) */

typedef struct estimate {
    parameter_values best;
    double error[MOST_FITTED];       /* the standard error; NaN if there are too few rows to tell */
    bool is_determined[MOST_FITTED]; /* false if other values would do just as well */
    double residual;                 /* the root mean square of the distance from the rows' positions */
    size_t method;                   /* that these belong to */
    parameter_values with_start;     /* `best`, and then the start of the fitted run */
} estimate;

/* Fits the parameters for each method, and keeps the values that make a match. The caller fills in `found->methods`. */
sb_status sb_fit_for_match(const inquiry *given, const parameter_values *wanted, explanations *found);

/* Gives the best values for a method that matches under a change, which may already set them. */
sb_status sb_refine_fit(const inquiry *given, const change *made, size_t method, const parameter_values *wanted,
                        estimate *result);

/* For a log that nothing matches. Marks each method that fits about as well as any, and gives the values for the most
 * accurate of them. Returns SB_FAILED if no values give a run that stays finite. */
sb_status sb_fit_measured(const inquiry *given, const parameter_values *wanted, bool *nearest, estimate *result);
