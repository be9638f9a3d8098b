#include "bench/internal/sampler.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* Where code and data happen to lie shifts every sample of a run alike, so more samples cannot average it away. */
static const double PLACEMENT_BIAS = 0.02;

static double quantile(const double *samples, int count, double share)
{
    double sorted[MAX_ROUNDS];
    memcpy(sorted, samples, (size_t)count * sizeof *sorted);
    gsl_sort(sorted, 1, (size_t)count);
    return gsl_stats_quantile_from_sorted_data(sorted, 1, (size_t)count, share);
}

double sb_median_of(const double *samples, int count)
{
    return quantile(samples, count, 0.5);
}

double sb_interquartile_range(const double *samples, int count)
{
    return quantile(samples, count, 0.75) - quantile(samples, count, 0.25);
}

/* The sign test's interval for a median, which assumes nothing about the noise: each ratio falls below the true median
 * with chance 1/2, so leave out as many at each end as a binomial tail of 2.5% allows. */
time_ratio sb_ratio_of(const timing *a, const timing *b)
{
    const int count = a->rounds < b->rounds ? a->rounds : b->rounds;
    if (count == 0)
        return (time_ratio){NAN, NAN, NAN};
    if (a == b)
        return (time_ratio){1, 1, 1};

    double ratios[MAX_ROUNDS];
    for (int i = 0; i < count; i++)
        ratios[i] = a->samples[i] / b->samples[i];
    gsl_sort(ratios, 1, (size_t)count);
    int left_out = 0;
    while (gsl_cdf_binomial_P((unsigned)left_out + 1, 0.5, (unsigned)count) <= 0.025)
        left_out++;
    return (time_ratio){sb_median_of(ratios, count), ratios[left_out] / (1 + PLACEMENT_BIAS),
                        ratios[count - 1 - left_out] * (1 + PLACEMENT_BIAS)};
}
