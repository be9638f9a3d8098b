/* Results as JUnit XML, which CI systems show as tests. */
#pragma once

#include "cli/base/memory.h"

typedef struct junit_case {
    const char *group, *name;
    const char *failure, *detail; /* NULL if it passes */
    const char *skipped;          /* why it has no verdict; or NULL */
} junit_case;

/* `command` is the one of ours that writes the file. */
buffer junit_xml(const char *command, const junit_case *cases, size_t count);

/* Fails if the file cannot be written. Removes an earlier run's, which must not stand for a run that does not finish.
 */
void prepare_junit(const char *command, const char *path);
