/* Gaussian elimination with partial pivoting, on a row-major square matrix. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "integrators/internal/real.h"

static void swap_reals(real *a, real *b)
{
    const real old = *a;
    *a = *b;
    *b = old;
}

/* In place. False if the matrix is singular or not finite. */
static bool lu_factor(real *matrix, uint32_t *pivots, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        size_t pivot = k;
        for (size_t row = k + 1; row < size; row++)
            if (LIBM(fabs)(matrix[row * size + k]) > LIBM(fabs)(matrix[pivot * size + k]))
                pivot = row;
        pivots[k] = (uint32_t)pivot;
        for (size_t column = 0; column < size; column++)
            swap_reals(&matrix[k * size + column], &matrix[pivot * size + column]);

        const real diagonal = matrix[k * size + k];
        if (diagonal == 0 || !isfinite(diagonal))
            return false;
        for (size_t row = k + 1; row < size; row++) {
            const real factor = matrix[row * size + k] /= diagonal;
            for (size_t column = k + 1; column < size; column++)
                matrix[row * size + column] -= factor * matrix[k * size + column];
        }
    }
    return true;
}

/* Replaces the right-hand side with the solution. */
static void lu_solve(const real *matrix, const uint32_t *pivots, size_t size, real *vector)
{
    for (size_t k = 0; k < size; k++)
        swap_reals(&vector[k], &vector[pivots[k]]);
    for (size_t row = 1; row < size; row++)
        for (size_t column = 0; column < row; column++)
            vector[row] -= matrix[row * size + column] * vector[column];
    for (size_t row = size; row-- > 0;) {
        for (size_t column = row + 1; column < size; column++)
            vector[row] -= matrix[row * size + column] * vector[column];
        vector[row] /= matrix[row * size + row];
    }
}
