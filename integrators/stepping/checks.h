/* What a stepper refuses. */
#pragma once

#include <stepbench/stepper.h>

/* Returns SB_INVALID or SB_UNSUPPORTED. There are as many arrays as the force's state has. */
sb_status sb_check_stepper(const sb_stepper_def *def, void *const *arrays, size_t count, sb_precision precision);

bool sb_parameter_is_valid(const sb_force *force, int index, double value);
