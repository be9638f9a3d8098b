/* Reads the section [tableau] of a method's file. */
#pragma once

#include "integrators/internal/rules.h"
#include "integrators/language/growing_text.h"
#include "integrators/language/span.h"

/* Returns SB_INVALID or SB_NO_MEMORY. Free `made->a` either way. */
sb_status sb_read_tableau(const char *text, tableau *made, mistake *found);

bool sb_tableau_is_explicit(const tableau *butcher);

/* Writes an explicit tableau in the step language. Stage i has the velocity vi and the acceleration ai. */
void sb_write_as_steps(const tableau *butcher, growing_text *text);

/* " + h*(w1*k1 + w2*k2 ...)", for slopes whose names start with `slope`. Nothing if the weights are all zero. */
void sb_write_increment(growing_text *text, const char *h, const double *weights, int count, char slope);
