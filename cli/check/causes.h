/* Why a check failed, by experiment. A cause is given only where an experiment shows it. */
#pragma once

#include "cli/check/findings.h"

/* Fills in the `cause` of each failure from `first` on. The user's code runs in this process. */
void find_causes(findings *all, size_t first);

/* Likewise for all of them, but in another process, so that a crash or a hang there only leaves some causes unknown. */
void find_causes_apart(findings *all);
