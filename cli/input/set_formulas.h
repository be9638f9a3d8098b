/* The formulas in a scenario's [set], such as `omega = sqrt(k)`. */
#pragma once

#include "cli/input/values.h"

/* Gives each its values. It may use the lines above it and those of [vary], as the command line leaves them, and it
 * varies if one of them does. `settings` has the file's first, with their names in their final spelling. Unless the
 * file `keeps_case`, letter case means nothing in a formula. Returns the names that the formulas use. */
words compute_settings(assignment_list *settings, bool keeps_case);
