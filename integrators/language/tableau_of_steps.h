/* Finds out whether a [step] is a Runge-Kutta method, and which. */
#pragma once

#include "integrators/internal/rules.h"

/* `rule` was read from `text`. Fills in `implied` if there is one; free its `a`. Returns SB_NO_MEMORY. */
sb_status sb_find_tableau(const char *text, method_rule *rule);
