/* Draws figures through gnuplot. */
#pragma once

#include "cli/base/memory.h"
#include "cli/input/options.h"
#include "cli/output/figure.h"
#include "cli/output/script.h"

/* Whether --plot was given. If so, fails now for a file that could not be drawn or written later. */
bool wants_plot(const options *all);

/* Draws to where --plot says. */
void save_plot(const options *all, figure *plot);

/* Fails with status 3 if gnuplot is not on the PATH. */
void require_gnuplot(void);

buffer render(figure *plot, medium on);
