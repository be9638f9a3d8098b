/* Plug-ins run inside the program, so that they are timed as ours are. A parent process watches, to report one that
 * crashes, hangs or calls exit. */
#pragma once

#include "cli/base/text.h"

/* Forks. Only the child returns, with `stdout` leading to standard error. `names` are the plug-ins' files. */
void start_watch(words names, double seconds);

/* Plug-in `index` is about to be called, on any thread; `starts_run` starts its time limit anew. Returns what to pass
 * to leave_plugin. `entry`, which may be NULL, names the method or force. */
int enter_plugin(int index, const char *entry, bool starts_run);
void leave_plugin(int outer);
