/* A Runge-Kutta method has order p if one condition holds for each rooted tree of up to p nodes (Hairer, Norsett and
 * Wanner, Solving Ordinary Differential Equations I, section II.2). */
#pragma once

#include <float.h>
#include <math.h>

#include "integrators/internal/rules.h"

/* There are 20,299 trees up to this order, and three times as many with each further one. */
enum { HIGHEST_PROVED_ORDER = 13 };

typedef struct order_proof {
    int order;      /* the highest whose conditions all hold */
    int conditions; /* how many those are */
    /* The order may be higher: it is HIGHEST_PROVED_ORDER, or the entries have too few digits to decide the next. */
    bool is_lower_bound;
    /* The rest is of the next order, and has no meaning for a lower bound. */
    double error_norm;
    char failed[128]; /* the left side of the first condition that fails, as "sum b_i a_ij c_j" */
    double value;     /* of that side */
    double density;   /* it should be 1 over this */
} order_proof;

/* `row` is ROW_B, or that of other weights which the tableau has. Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_prove_order(const tableau *butcher, int row, order_proof *proof);

/* The uncertainty of the entry at `place`, with room for the rounding in it and in the sums that it is a part of. */
static inline double entry_error(const tableau *butcher, int place, double entry)
{
    return butcher->uncertainty[place] + 32 * DBL_EPSILON * fabs(entry);
}
