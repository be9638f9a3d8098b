/* Scenario files: a problem and its options, saved as INI. */
#pragma once

#include "cli/base/memory.h"
#include "cli/input/options.h"

enum { MAX_SCENARIO_BYTES = 4000000 };

/* Returns the command line's options laid over the file's. The file's problem is at `scenario->problem.use`, unless it
 * has a `model_text`. An option that the command does not have is left out, so that one file serves every command. */
options read_scenario(const char *path, buffer content, const options *command_line);

/* Whether the file can be read, and has a [scenario] or a [model], as a method's file has not. */
bool is_scenario_file(const char *path);
