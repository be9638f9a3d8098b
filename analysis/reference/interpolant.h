/* A polynomial through a group's states between two knots. It takes points one at a time, and each new one shows how
 * wrong it was without that point, so it has only as many as it needs. */
#pragma once

#include <stddef.h>

enum { MAX_POINTS = 17 };

typedef struct interpolant {
    size_t width; /* the numbers in a state */
    size_t points;
    double *terms; /* of Newton's form: MAX_POINTS rows of `width` */
} interpolant;

/* Where the next point must be, as a share of the way between the knots. The first two are 0 and 1. */
double sb_next_share(const interpolant *curve);

/* Adds the state there. On return `state` holds how far the polynomial was from it before. */
void sb_add_point(interpolant *curve, double *state);

void sb_interpolate(const interpolant *curve, double share, double *state);
