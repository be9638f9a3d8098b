/* Work on the user's code that the user did not ask for. It runs in a process of its own, in silence, so that whatever
 * happens there changes neither the rows nor the exit status. */
#pragma once

#include "cli/base/memory.h"

/* `output` gets what `work` has printed. Returns NULL if it finished, or else something like "crashed with signal 11".
 */
const char *run_apart(void (*work)(void *self, FILE *out), void *self, buffer *output);

/* For `work`: ends it after so many seconds from now, or after 10 if that is sooner. 0 takes the limit off. */
void limit_time_apart(double seconds);
