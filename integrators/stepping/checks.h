/* What a stepper refuses. */
#pragma once

#include <stepbench/stepper.h>

/* Returns SB_INVALID or SB_UNSUPPORTED. There are as many arrays as the force's state has. */
sb_status sb_check_stepper(const sb_stepper_def *def, void *const *arrays, size_t count, sb_precision precision);

bool sb_parameter_is_valid(const sb_force *force, int index, double value);

/* Lists the six arrays. False unless the definition and the particles are there, and the force is a particle's. */
bool sb_arrays_of_particles(const sb_stepper_def *def, const sb_particles *particles, void *arrays[6]);

/* A later release can give a reserved field a meaning only if no working program has left junk in it. */
static inline bool is_unused(void *const reserved[4])
{
    return !reserved[0] && !reserved[1] && !reserved[2] && !reserved[3];
}
