/* A figure as a gnuplot script, with its data inline. */
#pragma once

#include "cli/base/memory.h"
#include "cli/output/figure.h"

/* MEDIUM_PAGE is an SVG for a web page. MEDIUM_PHONE is a narrower one, which leaves its title to the page. */
typedef enum medium { MEDIUM_PNG, MEDIUM_SVG, MEDIUM_PDF, MEDIUM_PAGE, MEDIUM_PHONE, MEDIUM_TERMINAL } medium;

buffer script_for(figure *plot, medium on);
