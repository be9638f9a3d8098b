/* What the text of a force or of a method is read into. */
#pragma once

#include <stepbench/formula.h>
#include <stepbench/method.h>

#include "integrators/internal/program.h"

/* What can be asked of a force a = b - c v. */
typedef enum force_term { TERM_ACCELERATION, TERM_UNDAMPED, TERM_DAMPING, FORCE_TERMS } force_term;

struct sb_formula {
    const char *name; /* of a built-in force; otherwise NULL */
    state_shape shape;
    /* Their inputs are the state's arrays. The damping has one result, and the others one for each velocity. */
    program terms[FORCE_TERMS];
    uint64_t hash;
    uint32_t parameters_used; /* a bit for each */
    bool uses_velocity, uses_time;
    bool jumps; /* has a sign, a comparison or a floor */
};

static inline bool is_damped(const sb_formula *force)
{
    return force->terms[TERM_UNDAMPED].hash != force->terms[TERM_ACCELERATION].hash;
}

/* A Butcher tableau. Stage i is at time t + c[i] h, and is reached with the weights a[i * stages + j]. */
typedef struct tableau {
    int stages;
    const double *a, *b, *c;
    const double *embedded;     /* the second weights, or NULL */
    const double *embedded_low; /* third weights, of a lower order still, as DOP853 has; or NULL */
    /* How far each entry may be from the number that was meant, for want of digits. It has a row for each stage, and
     * then one for each of b, c, embedded and embedded_low. */
    const double *uncertainty;
    int embedded_order; /* by the order conditions */
} tableau;

enum { ROW_B, ROW_C, ROW_EMBEDDED, ROW_EMBEDDED_LOW, ROWS_BELOW };

static inline int count_entries(int stages)
{
    return (stages + ROWS_BELOW) * stages;
}

/* Whether the weights are the last row. */
static inline bool last_stage_is_the_end(const tableau *butcher)
{
    const double *row = &butcher->a[(size_t)(butcher->stages - 1) * (size_t)butcher->stages];
    for (int j = 0; j < butcher->stages; j++)
        if (row[j] != butcher->b[j])
            return false;
    return true;
}

enum { MAX_CARRIED_NAMES = 32, METHOD_VARIABLES = 2 + MAX_CARRIED_NAMES };

typedef struct method_rule {
    /* Their inputs and their results are x, v, and then each carried name. Both are empty in an implicit method, and
     * `start` is where nothing is carried. */
    program start, step;
    int carried;
    tableau butcher; /* of no stages, unless the file gave one */
    tableau implied; /* of no stages, unless the file gave a [step] that is a Runge-Kutta method */
} method_rule;

/* Whichever way the method is written. NULL if it is no Runge-Kutta method, or if `rule` is NULL. */
static inline const tableau *tableau_of(const method_rule *rule)
{
    return !rule ? NULL : rule->butcher.stages > 0 ? &rule->butcher : rule->implied.stages > 0 ? &rule->implied : NULL;
}

static inline bool is_explicit(const method_rule *rule)
{
    return rule && rule->step.count > 0;
}

/* Where variable k of an explicit method starts among the arrays. For k = 2 + `carried`, this is their number. */
static inline int first_array_of(const method_rule *rule, state_shape shape, int k)
{
    int first = k > 0 ? shape.positions : 0;
    for (int i = 1; i < k; i++)
        first += rule->step.nodes[rule->step.results[i]].is_vector ? shape.velocities : 1;
    return first;
}

/* A copy of a formula that compares times as they are, as a user's own program does: to it 222*(1/60) is below 3.7.
 * Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_copy_with_literal_times(const sb_formula *original, sb_formula **copy);

/* A copy whose time 0 is the original's `start`. Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_copy_with_later_time(const sb_formula *original, double start, sb_formula **copy);

/* The force that is a matrix times the state. The matrix has a row for each result. Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_linear_force(state_shape shape, const double *matrix, sb_formula **formula);
