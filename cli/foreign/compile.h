#pragma once

#include "cli/foreign/build_flags.h"

/* Compiles a plug-in's source once for each precision, and gives paths for dlopen that outlive every temporary file.
 * The second is NULL if the source does not compile with SB_PLUGIN_F32. */
void compile_plugin(const char *source, const build_flags *flags, const char *libraries[2]);
