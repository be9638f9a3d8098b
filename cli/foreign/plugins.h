#pragma once

#include "analysis/internal/problem.h"
#include "cli/foreign/build_flags.h"
#include "cli/input/options.h"

/* Adds the methods and forces of every --plugin to the catalogue, and loads that of --against-plugin beside it. From
 * here on the program runs watched (watch.h). */
void load_plugins(const options *command_line);

/* The file that a method or a problem came from, or NULL for one of ours. */
const char *plugin_of_method(const sb_method *method);
const char *plugin_of_problem(const problem *kind);

/* What built a plug-in's method or problem. Both members are "unknown" for a shared object. */
toolchain toolchain_of_plugin(const void *method_or_problem);

/* Like the compiler's name there, with the user's own flags, as a phrase for people. */
const char *build_text(const void *method_or_problem);

/* The method of --against-plugin that has this name or alias, or NULL. */
const sb_method *rival_named(const char *name);
