#pragma once

#include "cli/input/options.h"

/* Adds the methods and forces of every --plugin to the catalogue. From here on the program runs watched (watch.h). */
void load_plugins(const options *command_line);

/* The most that one run of foreign code may take, in seconds. */
double foreign_time_limit(const options *all);
