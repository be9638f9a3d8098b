/* A figure as a gnuplot script, with its data inline. */
#pragma once

#include "cli/base/memory.h"
#include "cli/output/figure.h"

/* MEDIUM_PAGE is an SVG that stays legible when a phone shrinks it. */
typedef enum medium { MEDIUM_PNG, MEDIUM_SVG, MEDIUM_PDF, MEDIUM_PAGE, MEDIUM_TERMINAL } medium;

buffer script_for(figure *plot, medium on);
