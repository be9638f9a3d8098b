/* Draws figures through gnuplot. */
#pragma once

#include "cli/base/memory.h"
#include "cli/output/figure.h"
#include "cli/output/script.h"

/* Fails with status 3 if gnuplot is not on the PATH. */
void require_gnuplot(void);

buffer render(figure *plot, medium on);
