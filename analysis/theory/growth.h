/* What the two files of the stability function share. */
#pragma once

#include "analysis/internal/stability_function.h"

struct stability_function {
    const tableau *butcher;
    bool is_triangular;    /* has nothing above the diagonal */
    double complex work[]; /* a matrix, and two vectors */
};

/* |R(z)| - 1, less what the uncertainty of the entries could make of it. */
double sb_certain_excess_at(stability_function *r, double complex z);
