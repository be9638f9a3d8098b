/* A method on the spring x'' = -k x - c v, where a step is a matrix, and its eigenvalues tell the whole future. */
#pragma once

#include "analysis/internal/scene.h"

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
/* Likewise, where an engine's rule is told of the damping `stated_c` only, and takes the rest as any other force. */
sb_status sb_probe_create_stating(const sb_method *method, double k, double c, double stated_c,
                                  stability_probe **probe);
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

/* Near its start, a smooth system moves as a sum of modes, each of which is such a spring. A pair of eigenvalues of the
 * Jacobian has k = |lambda|^2 and c = -2 Re lambda, and a single real one has k = 0 and c = -lambda. */
typedef struct spring_mode {
    double k, c;
    /* The half of a saddle that decays. Only a Runge-Kutta method keeps it apart from the half that grows. */
    bool is_half;
} spring_mode;

enum { MAX_LINEARISED = 400, MAX_UNSEPARATED = 16 }; /* numbers in the state */

typedef struct linear_modes {
    spring_mode items[MAX_LINEARISED]; /* those that do not grow, without repeats */
    size_t count;
    size_t growing; /* the modes that were left out */
    /* Whether one change of coordinates separates the equations x'' = -K x - C v, so that the modes hold for a method
     * that treats x and v differently too. */
    bool separate;
    double stated_c;
    /* Only for a small system of second order that does not separate, and whose modes all decay: the number of its
     * positions, and the rows of (-K, -C). Otherwise 0. */
    size_t coupled_positions;
    double jacobian[MAX_UNSEPARATED * MAX_UNSEPARATED / 2];
} linear_modes;

/* Of the first group of particles, whose state must be within the limit. Returns SB_UNSUPPORTED if the force has no
 * derivative at the start, SB_FAILED if GSL finds no eigenvalues, or SB_NO_MEMORY. */
sb_status sb_find_modes(const scene *world, linear_modes *found);

/* A method on the whole of a system with `coupled_positions`. */
typedef struct coupled_probe coupled_probe;

sb_status sb_coupled_probe_create(const sb_method *method, const linear_modes *modes, coupled_probe **probe);
void sb_coupled_probe_destroy(coupled_probe *probe);

/* The errors are those of the step's eigenvalue that is nearest to the mode's true one. */
spectrum sb_coupled_spectrum_at(coupled_probe *probe, spring_mode mode, double h);

/* As sb_max_stable_dt. */
double sb_coupled_max_stable_dt(coupled_probe *probe, const linear_modes *modes);
