/* Which built-in methods take the same steps as the user's integrator. */
#pragma once

#include "cli/check/subject.h"

typedef enum likeness { UNLIKE, SAME_POSITIONS, SAME_STATES } likeness;

/* One for each method of sb_catalogue_method_at. */
const likeness *compare_with_catalogue(subject tested);
