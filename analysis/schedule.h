/* How a run divides its time into steps. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The limit on the steps of one run. */
#define MAX_STEPS 1e10

typedef struct schedule {
    double dt;
    double t_end;
    uint64_t steps;
    double last_dt; /* dt, unless the last step has to be cut to land on t_end */
} schedule;

/* False unless dt is positive, t_end is not negative, and the steps are within the limit. */
static inline bool make_schedule(double dt, double t_end, schedule *plan)
{
    const double ratio = t_end / dt;
    if (!(dt > 0 && isfinite(dt) && t_end >= 0 && ratio <= MAX_STEPS))
        return false;
    const double whole = fabs(ratio - round(ratio)) <= 1e-9 * ratio ? round(ratio) : ceil(ratio);
    const double steps = whole == 0 && t_end > 0 ? 1 : whole; /* the ratio can underflow */
    const bool lands = fabs(steps * dt - t_end) <= 4 * DBL_EPSILON * t_end;
    *plan = (schedule){dt, t_end, (uint64_t)steps, lands ? dt : t_end - (steps - 1) * dt};
    return true;
}

/* The time after `step` steps. */
static inline double time_after(const schedule *plan, uint64_t step)
{
    return step == plan->steps ? plan->t_end : (double)step * plan->dt;
}
