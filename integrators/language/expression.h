/* The one parser, for the formulas of forces and of methods alike. */
#pragma once

#include "integrators/language/scope.h"

/* Adds the formula to the scope's graph, and returns its place. Does nothing, and returns 0, after a mistake. */
int sb_parse(const scope *names, span text, mistake *found);

/* Runs one line of code: NAME = FORMULA, or the like with +=, -=, *= or /=, whose operator then ends `key`. Returns the
 * name. */
span sb_assign(scope *names, span key, span formula, mistake *found);

/* The value of a formula of constants, in a graph that folds in f64. */
double sb_parse_constant(const scope *names, span text, mistake *found);
