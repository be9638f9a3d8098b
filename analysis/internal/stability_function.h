/* On y' = lambda y, a Runge-Kutta step multiplies y by R(z), where z = h lambda. This part needs only libm. */
#pragma once

#include <complex.h>

#include "integrators/internal/rules.h"

typedef struct stability_function stability_function;

typedef struct stability_limits {
    /* The lengths of the intervals from 0, along -1 and along i, on which |R| <= 1. They may be 0 or infinite. */
    double real, imaginary;
    bool is_a_stable; /* |R| <= 1 in the whole left half of the plane */
} stability_limits;

/* Keeps the tableau's address. Returns SB_NO_MEMORY. Release it with free. */
sb_status sb_stability_function_create(const tableau *butcher, stability_function **made);

/* |R(z)|, which is infinite at a pole. */
double sb_growth_at(stability_function *r, double complex z);

/* About how many multiplications that takes. */
double sb_growth_cost(const stability_function *r);

/* An excess over 1 that the entries' rounding could explain does not end an interval. Returns SB_NO_MEMORY. */
sb_status sb_find_stability_limits(stability_function *r, stability_limits *limits);
