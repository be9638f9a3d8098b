/* The build names the precision, and the SYMBOL to define. */
#include "analysis/problems/callbacks.h"

#include "analysis/internal/setup.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/real.h"

#define X(axis) ((const real *)batch->at.x[axis])
#define A(axis) ((real *)batch->a[axis])

INLINE real over_cube(real mass, real squared_distance)
{
    return mass / (squared_distance * LIBM(sqrt)(squared_distance));
}

/* Unit masses, and G = 1. */
static void n_body(const sb_force_batch *batch)
{
    for (size_t i = 0; i < batch->at.count; i++) {
        A(0)[i] = A(1)[i] = A(2)[i] = 0;
        for (size_t j = 0; j < i; j++) {
            const real apart[3] = {X(0)[j] - X(0)[i], X(1)[j] - X(1)[i], X(2)[j] - X(2)[i]};
            const real pull = over_cube(1, apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
            for (int axis = 0; axis < 3; axis++) {
                A(axis)[i] += pull * apart[axis];
                A(axis)[j] -= pull * apart[axis];
            }
        }
    }
}

const force_callbacks SYMBOL = {n_body};
