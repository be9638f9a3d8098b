/* The eigenvalues of a scene's equations, linearised about its true motion. The analysis has GSL for this. */
#include <complex.h>

#include "playground/engine/export.h"
#include "playground/engine/race.h"

typedef double complex matrix[MAX_STATE][MAX_STATE];

static void find_rates(evaluator *force, double t, double *state, double *rates)
{
    const size_t size = state_size(force->shape), positions = position_count(force->shape);
    void *arrays[2 * MAX_STATE];
    for (size_t k = 0; k < size; k++) {
        arrays[k] = state + k;
        if (k >= positions)
            arrays[size + k - positions] = rates + k;
    }
    memcpy(rates, state + positions, positions * sizeof *rates);
    const sb_job job = force_job(force, arrays, 0, 1, t);
    sb_evaluate(force, TERM_ACCELERATION, &job);
}

/* By central differences, whose error is about ten digits down at this offset. */
static void linearise(evaluator *force, double t, const double *about, matrix jacobian)
{
    const size_t size = state_size(force->shape);
    const double whole = distance_over(size, about, NULL);
    for (size_t column = 0; column < size; column++) {
        const double offset = 1e-6 * (whole > 0 ? fmax(fabs(about[column]), 1e-2 * whole) : 1);
        double state[MAX_STATE], rates[2][MAX_STATE];
        memcpy(state, about, size * sizeof *state);
        for (int side = 0; side < 2; side++) {
            state[column] = about[column] + (side ? offset : -offset);
            find_rates(force, t, state, rates[side]);
        }
        for (size_t row = 0; row < size; row++)
            jacobian[row][column] = (rates[1][row] - rates[0][row]) / (2 * offset);
    }
}

/* One step of the QR algorithm on the leading n by n block: factor a - shift into Q R by plane rotations, and replace a
 * by R Q + shift, which has the same eigenvalues. */
static void qr_step(matrix a, size_t n, double complex shift)
{
    static matrix cosines, sines;
    for (size_t i = 0; i < n; i++)
        a[i][i] -= shift;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = j + 1; i < n; i++) {
            const double length = hypot(cabs(a[j][j]), cabs(a[i][j]));
            const double complex c = cosines[i][j] = length > 0 ? a[j][j] / length : 1;
            const double complex s = sines[i][j] = length > 0 ? a[i][j] / length : 0;
            for (size_t k = j; k < n; k++) {
                const double complex upper = a[j][k];
                a[j][k] = conj(c) * upper + conj(s) * a[i][k];
                a[i][k] = c * a[i][k] - s * upper;
            }
        }
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t i = j + 1; i < n; i++) {
            for (size_t k = 0; k < n; k++) {
                const double complex left = a[k][j];
                a[k][j] = left * cosines[i][j] + a[k][i] * sines[i][j];
                a[k][i] = a[k][i] * conj(cosines[i][j]) - left * conj(sines[i][j]);
            }
        }
    }
    for (size_t i = 0; i < n; i++)
        a[i][i] += shift;
}

/* Steps until the last row is zero but for its diagonal, which is then an eigenvalue. */
static bool split_off_last(matrix a, size_t n, double norm)
{
    for (int steps = 0; steps < 200; steps++) {
        double rest = 0;
        for (size_t j = 0; j + 1 < n; j++)
            rest += cabs(a[n - 1][j]);
        if (rest <= 1e-13 * norm)
            return true;
        /* Wilkinson's shift is the eigenvalue of the last 2 by 2 block that is nearer to its corner. Now and then an
         * odd one breaks a symmetry on which that stalls. */
        const double complex corner = a[n - 1][n - 1], half = (a[n - 2][n - 2] - corner) / 2;
        const double complex root = csqrt(half * half + a[n - 1][n - 2] * a[n - 2][n - 1]);
        const double complex shift = corner + half + (cabs(half + root) < cabs(half - root) ? root : -root);
        qr_step(a, n, steps % 8 == 3 ? shift + rest * (0.4 + 0.3 * (double complex)I) : shift);
    }
    return false;
}

/* One for each number of the state, at the race's time. NULL if there are none to be had; otherwise good until the next
 * call. */
const double complex *EXPORT(race_eigenvalues)(const race *heat, size_t particle)
{
    static double complex found[MAX_STATE];
    static matrix a;
    const sb_force force = sb_scene_force(&heat->posed, particle);
    evaluator *evaluating = heat->truth.failure ? NULL : sb_evaluator_create(&force, SB_F64, 1);
    if (!evaluating)
        return NULL;
    linearise(evaluating, race_time(heat), state_in(&heat->posed, heat->truth.states, particle), a);
    sb_evaluator_destroy(evaluating);

    const size_t size = state_size(heat->posed.shape);
    double norm = 0;
    for (size_t i = 0; i < size * size; i++)
        norm = hypot(norm, creal(a[i / size][i % size]));
    for (size_t n = size; n > 0; n--) {
        if (!isfinite(norm) || !split_off_last(a, n, norm))
            return NULL;
        found[n - 1] = a[n - 1][n - 1];
    }
    return found;
}
