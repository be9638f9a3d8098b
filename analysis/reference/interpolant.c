#include "analysis/reference/interpolant.h"

#include <string.h>

/* Chebyshev's points (1 - cos(pi i/16))/2, in an order that keeps every first few of them well spread. */
static const double SHARES[MAX_POINTS] = {0,           1,           0.5,         0.146446609, 0.853553391, 0.308658284,
                                          0.961939766, 0.038060234, 0.691341716, 0.402454839, 0.915734806, 0.084265194,
                                          0.777785117, 0.222214883, 0.990392640, 0.009607360, 0.597545161};

double sb_next_share(const interpolant *curve)
{
    return SHARES[curve->points];
}

void sb_interpolate(const interpolant *curve, double share, double *state)
{
    memset(state, 0, curve->width * sizeof *state);
    for (size_t i = curve->points; i-- > 0;)
        for (size_t k = 0; k < curve->width; k++)
            state[k] = state[k] * (share - SHARES[i]) + curve->terms[i * curve->width + k];
}

void sb_add_point(interpolant *curve, double *state)
{
    const double share = sb_next_share(curve);
    double *term = curve->terms + curve->points * curve->width;
    sb_interpolate(curve, share, term);
    double product = 1;
    for (size_t i = 0; i < curve->points; i++)
        product *= share - SHARES[i];
    for (size_t k = 0; k < curve->width; k++) {
        state[k] -= term[k];
        term[k] = state[k] / product;
    }
    curve->points++;
}
