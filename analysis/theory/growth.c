/* R(z) = 1 + z b g, where the stages g solve (1 - z a) g = 1. Solving for them is far more accurate than the
 * coefficients of R's polynomials, which cancel in a method of many stages. */
#include "analysis/theory/growth.h"

#include <stdlib.h>

#include "integrators/internal/order_conditions.h"

sb_status sb_stability_function_create(const tableau *butcher, stability_function **made)
{
    const int s = butcher->stages;
    stability_function *r = malloc(sizeof *r + (size_t)(s + 2) * (size_t)s * sizeof *r->work);
    *made = r;
    if (!r)
        return SB_NO_MEMORY;
    r->butcher = butcher;
    r->is_triangular = true;
    for (int i = 0; i < s * s; i++)
        r->is_triangular = r->is_triangular && (i % s <= i / s || butcher->a[i] == 0);
    return SB_OK;
}

double sb_growth_cost(const stability_function *r)
{
    const double s = r->butcher->stages;
    return s * s * (r->is_triangular ? 1 : s);
}

static double size_of(double complex z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

static void swap(double complex *a, double complex *b)
{
    const double complex kept = *a;
    *a = *b;
    *b = kept;
}

/* Gaussian elimination with partial pivoting, from the last column, which leaves nothing above the diagonal. */
static void eliminate(int s, double complex *m, double complex *x)
{
    for (int k = s - 1; k > 0; k--) {
        int pivot = k;
        for (int i = 0; i < k; i++)
            pivot = size_of(m[i * s + k]) > size_of(m[pivot * s + k]) ? i : pivot;
        for (int j = 0; j <= k; j++)
            swap(&m[k * s + j], &m[pivot * s + j]);
        swap(&x[k], &x[pivot]);
        for (int i = 0; i < k; i++) {
            const double complex factor = m[i * s + k] / m[k * s + k];
            for (int j = 0; j < k; j++)
                m[i * s + j] -= factor * m[k * s + j];
            x[i] -= factor * x[k];
        }
    }
}

/* Solves (1 - z a) x = 1, or else x (1 - z a) = b. For that the stages are numbered backward, in x too, so that a
 * triangular matrix keeps its shape. */
static const double complex *solve(stability_function *r, double complex z, bool from_left)
{
    const tableau *butcher = r->butcher;
    const int s = butcher->stages;
    double complex *m = r->work;
    double complex *x = m + (size_t)(s + from_left) * (size_t)s;
    for (int i = 0; i < s; i++) {
        x[i] = from_left ? butcher->b[s - 1 - i] : 1;
        for (int j = 0; j < (r->is_triangular ? i + 1 : s); j++)
            m[i * s + j] = (i == j) - z * butcher->a[from_left ? (s - 1 - j) * s + s - 1 - i : i * s + j];
    }
    if (!r->is_triangular)
        eliminate(s, m, x);
    for (int i = 0; i < s; i++) {
        for (int j = 0; j < i; j++)
            x[i] -= m[i * s + j] * x[j];
        x[i] /= m[i * s + i];
    }
    return x;
}

static double growth_with(const tableau *butcher, double complex z, const double complex *stages)
{
    double complex sum = 0;
    for (int i = 0; i < butcher->stages; i++)
        sum += butcher->b[i] * stages[i];
    const double growth = cabs(1 + z * sum);
    return isnan(growth) ? HUGE_VAL : growth;
}

double sb_growth_at(stability_function *r, double complex z)
{
    return growth_with(r->butcher, z, solve(r, z, false));
}

/* With w (1 - z a) = b, the derivative of R by b_j is z g_j, and that by a_ij is z^2 w_i g_j. */
double sb_certain_excess_at(stability_function *r, double complex z)
{
    const tableau *butcher = r->butcher;
    const int s = butcher->stages;
    const double complex *g = solve(r, z, false);
    const double complex *w = solve(r, z, true);
    double error = 0;
    for (int j = 0; j < s; j++) {
        double column = entry_error(butcher, s * s + j, butcher->b[j]);
        for (int i = 0; i < s; i++)
            column += size_of(z) * size_of(w[s - 1 - i]) * entry_error(butcher, i * s + j, butcher->a[i * s + j]);
        error += size_of(z) * column * size_of(g[j]);
    }
    return growth_with(butcher, z, g) - 1 - (isfinite(error) ? error : 0) - 4 * DBL_EPSILON;
}
