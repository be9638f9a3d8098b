/* The part of a stability probe that needs only libm: a method's step on a spring, as a matrix. */
#pragma once

#include "analysis/internal/stability.h"
#include "integrators/internal/rules.h"

/* A state has x, v, and the method's carried values. */
enum { MAX_PROBED = 2 + 3 * MAX_CARRIED_NAMES };

struct stability_probe {
    double k, c, stated_c;
    size_t size;
    bool remembers;
    sb_particles particle;
    sb_stepper *stepper;
    void *eigen; /* GSL's workspace, which only sb_probe_create makes */
};

/* Such a probe serves sb_step_matrix and sb_powers_grow, and must not move. Fails as sb_stepper_create does. End it
 * either way. */
sb_status sb_begin_probe(const sb_method *method, double k, double c, double stated_c, stability_probe *made);
void sb_end_probe(stability_probe *probe);

/* `matrix` must start as zeros, which stay in the columns of carried values that the motion along x never reaches.
 * False if a step fails or overflows. */
bool sb_step_matrix(stability_probe *probe, double h, double *matrix);
