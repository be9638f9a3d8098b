/* Reads the step language: the sections [set], [start] and [step] of a method's file. */
#pragma once

#include "integrators/internal/rules.h"
#include "integrators/language/ini.h"
#include "integrators/language/scope.h"

/* Binds the names of [set] to their values. The scope's graph must fold in f64. */
void sb_read_constants(const char *text, scope *names, mistake *found);

/* Fills in the rule's `start`, `step` and `carried`. Returns SB_INVALID or SB_NO_MEMORY. */
sb_status sb_read_steps(const char *text, method_rule *rule, mistake *found);

/* Follows the reading of [start], and then of [step]. Each has a graph of its own. */
typedef struct step_watcher {
    /* Is called in place of sb_assign, and must call it. */
    span (*run_line)(struct step_watcher *self, scope *names, ini_line line, mistake *found);
    /* The variables are x, v, and then each carried name. `results` holds their places. */
    void (*end_section)(struct step_watcher *self, const scope *names, const span *variables, const int *results,
                        int count);
} step_watcher;

/* Reads as sb_read_steps does, but makes no programs. */
sb_status sb_watch_steps(const char *text, step_watcher *watcher);
