/* A decimal of six digits or more stands for a number that was rounded, and is trusted to half of its last digit. What
 * that does to a result is found by writing a 5 after the decimal, and reading the text again. */
#pragma once

#include "integrators/internal/program.h"
#include "integrators/language/growing_text.h"
#include "integrators/language/span.h"

/* Takes `rest` past its next such decimal, and returns where that one's digits end. NULL if there is none. */
const char *sb_next_rounded_decimal(span *rest);

/* Replaces `copy` by `whole` with a 5 written at `place`. */
void sb_write_nudged(span whole, const char *place, growing_text *copy);

/* Reads a file into `count` numbers. Any status but SB_OK leaves them undefined. */
typedef sb_status number_reader(const char *text, double *numbers, size_t count);

/* Adds to `uncertainty` how far each such decimal outside [method] and [tableau] moves each of the `numbers`, which
 * `read` gave for this text. Returns SB_NO_MEMORY. */
sb_status sb_add_uncertainty(const char *text, number_reader *read, const double *numbers, size_t count,
                             double *uncertainty);
