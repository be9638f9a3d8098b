/* Gathers a measurement from a trajectory's states, given at increasing times. */
#pragma once

#include "analysis/measure.h"

/* What the trajectory says of the velocity. A component that it lacks is passed as the true one. */
typedef enum velocities_known { NO_VELOCITIES, SOME_VELOCITIES, ALL_VELOCITIES } velocities_known;

typedef struct gauge {
    reference *truth;
    measurement result;
    struct particle_history *histories;
    uint64_t rows;
    double last_t, error_integral, velocity_error_integral;
} gauge;

/* Returns SB_NO_MEMORY. Call sb_gauge_end either way. */
sb_status sb_gauge_begin(reference *truth, double dt, velocities_known known, gauge *meter);

/* Fails as sb_reference_seek does. */
sb_status sb_gauge_add(gauge *meter, double t, const sb_state *states);

/* Frees what the gauge holds. */
measurement sb_gauge_end(gauge *meter);
