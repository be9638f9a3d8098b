/* Plug-ins run inside the program, so that they are timed as ours are. A parent process watches, to report one that
 * crashes, hangs or calls exit. */
#pragma once

#include <fenv.h>

#include "cli/base/text.h"

/* Forks. Only the child returns, with `stdout` leading to standard error. `names` are the plug-ins' files. */
void start_watch(words names, double seconds);

/* For a further fork of the child, so that the watcher does not take its calls for the child's. */
void leave_watch(void);

typedef struct plugin_call {
    int outer;     /* the plug-in that was running, if this call is made from one */
    femode_t mode; /* the caller's rounding and flush-to-zero */
} plugin_call;

/* Plug-in `index` is about to be called, on any thread; `starts_run` starts its time limit anew. Returns what to pass
 * to leave_plugin. `entry`, which may be NULL, names the method or force. */
plugin_call enter_plugin(int index, const char *entry, bool starts_run);

/* Puts the floating-point mode back, so that a plug-in cannot change the results of other code. */
void leave_plugin(const plugin_call *call);

/* Whether a plug-in's code is running on any thread. */
bool plugin_is_running(void);
