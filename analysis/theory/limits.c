/* Where |R| first passes 1 along an axis, and whether it does anywhere in the left half of the plane. */
#include <stdlib.h>

#include "analysis/theory/growth.h"
#include "integrators/internal/order_conditions.h"

/* Of R's Taylor series. They show the first term of |R(iy)|^2 - 1 up to an order of 30. */
enum { TERMS = 33 };

/* An axis is searched between these. An interval that reaches the second is taken to have no end. */
static const double NEAREST = 1e-6, FARTHEST = 1e10;

/* The coefficient of z^(k+1) is b a^k 1. Its derivative by a_ij is the sum over m of (b a^m)_i (a^(k-1-m) 1)_j. */
static bool find_series(const tableau *butcher, double *series, double *errors)
{
    const int s = butcher->stages;
    double(*right)[SB_MAX_STAGES] = calloc(3 * (size_t)TERMS, sizeof *right);
    if (!right)
        return false;
    double(*left)[SB_MAX_STAGES] = right + TERMS;
    double(*moved)[SB_MAX_STAGES] = left + TERMS;
    for (int i = 0; i < s; i++)
        right[0][i] = 1, left[0][i] = butcher->b[i];
    series[0] = 1;
    for (int k = 0; k + 1 < TERMS; k++) {
        for (int i = 0; i < s; i++) {
            series[k + 1] += butcher->b[i] * right[k][i];
            errors[k + 1] += entry_error(butcher, s * s + i, butcher->b[i]) * fabs(right[k][i]);
            for (int m = 0; m < k; m++)
                errors[k + 1] += fabs(left[m][i]) * moved[k - 1 - m][i];
            for (int j = 0; j < s; j++) {
                const double a = butcher->a[i * s + j];
                right[k + 1][i] += a * right[k][j];
                left[k + 1][j] += left[k][i] * a;
                moved[k][i] += entry_error(butcher, i * s + j, a) * fabs(right[k][j]);
            }
        }
    }
    free(right);
    return true;
}

/* R agrees with exp to the method's order, so the first terms of R(iy) R(-iy) - 1 are 0 but for rounding. The first
 * one that is more than that decides. */
static bool grows_from_the_start(const double *series, const double *errors)
{
    for (int power = 2; power < TERMS; power += 2) {
        double term = 0;
        double error = 0;
        for (int j = 0; j <= power; j++) {
            term += ((j + power / 2) % 2 ? -1 : 1) * series[j] * series[power - j];
            error += 2 * errors[j] * (fabs(series[power - j]) + errors[power - j]);
        }
        if (fabs(term) > error)
            return term > 0;
    }
    return false;
}

static double bisect(stability_function *r, double complex direction, double inside, double outside)
{
    for (int i = 0; i < 64; i++) {
        const double middle = (inside + outside) / 2;
        *(sb_growth_at(r, middle * direction) <= 1 ? &inside : &outside) = middle;
    }
    return inside;
}

/* By ternary search. */
static double peak_between(stability_function *r, double complex direction, double low, double high)
{
    for (int i = 0; i < 40; i++) {
        const double third = (high - low) / 3;
        if (sb_growth_at(r, (low + third) * direction) < sb_growth_at(r, (high - third) * direction))
            low += third;
        else
            high -= third;
    }
    return low;
}

/* Walks outward, and climbs each peak that it passes, since |R| may be above 1 only between two of its points. The
 * strides are 0.2% of the way so far, and longer only for a large implicit method. */
static double interval_along(stability_function *r, double complex direction)
{
    const double ratio = 1 + fmax(0.002, 1e-7 * sb_growth_cost(r));
    double inside = 0; /* the last point at which |R| <= 1 */
    double before[2] = {HUGE_VAL, HUGE_VAL};
    for (int k = 0; NEAREST * pow(ratio, k) < FARTHEST; k++) {
        const double at = NEAREST * pow(ratio, k);
        const double growth = sb_growth_at(r, at * direction);
        if (before[1] >= fmax(before[0], growth) && before[1] > fmin(before[0], growth) + 1e-4 && k > 1) {
            const double low = at / ratio / ratio;
            const double peak = peak_between(r, direction, low, at);
            if (sb_certain_excess_at(r, peak * direction) > 0)
                return bisect(r, direction, fmin(inside, low), peak);
        }
        if (growth > 1 && sb_certain_excess_at(r, at * direction) > 0)
            return inside > 0 ? bisect(r, direction, inside, at) : 0;
        inside = growth <= 1 ? at : inside;
        before[0] = before[1];
        before[1] = growth;
    }
    return HUGE_VAL;
}

/* The coefficients of det(x - a), from the highest power, by Faddeev and LeVerrier. `work` holds two matrices. */
static void characteristic_polynomial(const tableau *butcher, double *work, double *polynomial)
{
    const int s = butcher->stages;
    double *product = work + (size_t)s * (size_t)s;
    polynomial[0] = 1;
    for (int k = 1; k <= s; k++) {
        for (int i = 0; i < s * s; i++) {
            work[i] = product[i] + (i / s == i % s ? polynomial[k - 1] : 0);
            product[i] = 0;
        }
        polynomial[k] = 0;
        for (int i = 0; i < s; i++) {
            for (int m = 0; m < s; m++)
                for (int j = 0; j < s; j++)
                    product[i * s + j] += butcher->a[i * s + m] * work[m * s + j];
            polynomial[k] -= product[i * s + i] / k;
        }
    }
}

/* By Durand and Kerner's iteration on that polynomial. */
static bool find_eigenvalues(const tableau *butcher, double complex *roots)
{
    const int s = butcher->stages;
    double polynomial[SB_MAX_STAGES + 1];
    double *work = calloc(2 * (size_t)s * (size_t)s, sizeof *work);
    if (!work)
        return false;
    characteristic_polynomial(butcher, work, polynomial);
    free(work);
    for (int i = 0; i < s; i++)
        roots[i] = cpow(0.4 + 0.9 * (double complex)I, i);
    for (int pass = 0; pass < 500; pass++) {
        for (int i = 0; i < s; i++) {
            double complex value = 1;
            double complex others = 1;
            for (int j = 0; j < s; j++) {
                value = value * roots[i] + polynomial[j + 1];
                others *= j == i ? 1 : roots[i] - roots[j];
            }
            roots[i] -= others != 0 ? value / others : 0;
        }
    }
    return true;
}

/* By the maximum principle, R is A-stable if it is stable on the imaginary axis and has no pole to the left of it. A
 * pole is at 1 over an eigenvalue of a, unless the numerator cancels it, so R is tried beside each of those. */
static sb_status look_for_poles(stability_function *r, bool *is_a_stable)
{
    const tableau *butcher = r->butcher;
    double complex eigenvalues[SB_MAX_STAGES];
    for (int i = 0; i < butcher->stages; i++)
        eigenvalues[i] = butcher->a[i * butcher->stages + i];
    if (!r->is_triangular && !find_eigenvalues(butcher, eigenvalues))
        return SB_NO_MEMORY;
    for (int i = 0; i < butcher->stages; i++)
        for (int digits = 2; digits <= 8 && creal(eigenvalues[i]) < -1 / FARTHEST; digits += 2)
            *is_a_stable = *is_a_stable && sb_certain_excess_at(r, (1 + pow(10, -digits)) / eigenvalues[i]) <= 0;
    return SB_OK;
}

sb_status sb_find_stability_limits(stability_function *r, stability_limits *limits)
{
    double series[TERMS] = {0};
    double errors[TERMS] = {0};
    if (!find_series(r->butcher, series, errors))
        return SB_NO_MEMORY;
    limits->real = interval_along(r, -1);
    limits->imaginary = grows_from_the_start(series, errors) ? 0 : interval_along(r, (double complex)I);
    limits->is_a_stable = isinf(limits->real) && isinf(limits->imaginary);
    return limits->is_a_stable ? look_for_poles(r, &limits->is_a_stable) : SB_OK;
}
