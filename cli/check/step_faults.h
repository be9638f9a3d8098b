/* Mistakes that no shorter step mends, because the integrator solves other equations than the problem's. */
#pragma once

#include "cli/check/subject.h"

/* Those that show in the subject's single steps, and that bear on its problem. */
words find_step_faults(subject tested);
