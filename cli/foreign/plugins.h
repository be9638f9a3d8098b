#pragma once

#include "analysis/internal/problem.h"
#include "cli/foreign/compile.h"
#include "cli/input/options.h"

/* Adds the methods and forces of every --plugin to the catalogue. From here on the program runs watched (watch.h). */
void load_plugins(const options *command_line);

/* The file that a method or a problem came from, or NULL for one of ours. */
const char *plugin_of_method(const sb_method *method);
const char *plugin_of_problem(const problem *kind);

/* What built that file. Both members are "unknown" for a shared object. */
toolchain toolchain_of_plugin(const char *path);
