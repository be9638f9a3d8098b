/* A plug-in's method or force as one of ours: watched, and with both precisions behind one name. */
#pragma once

#include <stepbench/plugin.h>

#include "analysis/internal/problem.h"

/* `twin` is the same entry from the f32 build, or NULL. */
const sb_method *adapt_method(int plugin, const sb_method *method, const sb_method *twin);
const problem *adapt_force(int plugin, const sb_plugin_force *force, const sb_plugin_force *twin);
