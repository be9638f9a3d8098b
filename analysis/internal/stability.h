/* A method on the spring x'' = -k x - c v, where a step is a matrix, and its eigenvalues tell the whole future. */
#pragma once

#include <stepbench/stepper.h>

typedef struct stability_probe stability_probe;

/* Of the step's eigenvalues. */
typedef struct spectrum {
    double radius;
    /* Over one true period; NaN where the spring or the method does not oscillate. */
    double amplitude_error; /* the amplitude's ratio to the true one, minus 1 */
    double phase_error;     /* the lead, in radians */
    double turning;         /* the oscillating eigenvalue's imaginary part, or 0 */
} spectrum;

/* The matrix is taken from the method's own code, in f64. */
sb_status sb_probe_create(const sb_method *method, double k, double c, stability_probe **probe);
void sb_probe_destroy(stability_probe *probe);

bool sb_probe_remembers(const stability_probe *probe);

/* A step that fails or overflows has an infinite radius. */
spectrum sb_spectrum_at(stability_probe *probe, double h);

/* Whether a million steps take some start far beyond where a thousand do. `rate`, per time unit, makes positions and
 * velocities comparable. */
bool sb_powers_grow(stability_probe *probe, double h, double rate);

/* The end of the first interval from 0 in which the radius is at most 1: 0 if there is none, infinite if it has no end.
 */
double sb_max_stable_dt(stability_probe *probe, double k, double c);

/* Whether the motion stays bounded at this dt, given the limit that sb_max_stable_dt found. */
bool sb_is_stable(stability_probe *probe, double k, double c, double limit, double dt);
