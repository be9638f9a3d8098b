#include <math.h>

#include "integrators/walls/walls.h"

/* A wall that is a multiple of the quantum on paper (0.3 and 0.1) may miss the computed multiple by a rounding. */
static double snap(double x, double quantum, double min, double max, double epsilon)
{
    double multiple = round(x / quantum);
    const double slack = 2 * epsilon * fabs(multiple * quantum);
    if (multiple * quantum > max + slack)
        multiple -= 1;
    else if (multiple * quantum < min - slack)
        multiple += 1;
    /* Adding zero turns -0 into 0. Where no multiple lies between the walls, the walls win. */
    return isfinite(multiple) ? fmin(fmax(multiple * quantum + 0.0, min), max) : x;
}

void sb_snap_positions(const sb_job *job, const evaluator *force, double quantum, const sb_walls *walls)
{
    const sb_precision precision = force->precision;
    for (size_t k = 0; k < (size_t)force->shape.positions; k++) {
        const bounds wall = bounds_of(walls, k);
        for (size_t i = job->offset; i < job->offset + job->count; i++)
            real_set(
                job->arrays[k], precision, i,
                snap(real_get(job->arrays[k], precision, i), quantum, wall.min, wall.max, real_epsilon(precision)));
    }
}
