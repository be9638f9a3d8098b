#pragma once

#include <stdbool.h>

/* Times our n-body beside plain loops, and prints a table. Returns false if the end states disagree, or a floor is
 * missed. */
bool race_bodies(void);
