/* A probe is a few steps of a method, under a force and from a start of our choosing, to see one thing about it. */
#pragma once

#include "cli/check/subject.h"

typedef struct probe {
    sb_force force;
    double t, h;
    int steps;
} probe;

/* Steps `count` particles together. `states` holds their start, and gets `count` more after each step. Returns the
 * evaluations of the force, or -1 if a step failed. */
double run_probe(const sb_stepping *how, const probe *def, sb_state *states, size_t count);

/* For one particle. The result is NaN if a step failed. */
sb_state probe_end(const sb_stepping *how, const probe *def, sb_state start);

/* A damped spring, and starts on it whose components are near 1 in size, and have no pattern. */
sb_force probe_spring(void);
sb_state probe_start(size_t index);

/* False for a program, and for a kernel that computes a force of its own. Those can only be tried on their problem. */
bool takes_any_force(subject tested);

/* Each of these returns the cause of a fault that it finds in a method, or NULL. */

/* `is_wrong` is set even if the cause is not clear. */
const char *probe_long_steps(subject tested, bool *is_wrong);
const char *probe_f32(subject tested);
const char *probe_many_particles(subject tested);
const char *probe_repeated_run(subject tested);
const char *probe_second_order_term(subject tested);
const char *probe_speed_limit(subject tested, double top_speed); /* one below that speed */

/* For a cause: the shortest decimal that is within `doubt` of the value. */
const char *number_text(double value, double doubt);
