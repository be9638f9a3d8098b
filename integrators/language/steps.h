/* Reads the step language: the sections [set], [start] and [step] of a method's file. */
#pragma once

#include "integrators/internal/rules.h"
#include "integrators/language/scope.h"

/* Binds the names of [set] to their values. The scope's graph must fold in f64. */
void sb_read_constants(const char *text, scope *names, mistake *found);

/* Fills in the rule's `start`, `step` and `carried`. Returns SB_INVALID or SB_NO_MEMORY. */
sb_status sb_read_steps(const char *text, method_rule *rule, mistake *found);
