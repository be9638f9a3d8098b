/* Splits a file of sections and KEY = VALUE lines. */
#pragma once

#include "integrators/language/span.h"

typedef struct ini_line {
    span section; /* between the brackets; of no length before the first */
    span key, value;
} ini_line;

/* Start from the whole text, and a line of zeros. */
typedef struct ini_reader {
    span rest;
    ini_line line;
} ini_reader;

/* Moves to the next KEY = VALUE. False at the end, and after a mistake.
 *
 * A comment starts with # or ; at the start of a line or after a space or a ]. A value that ends in a comma goes on in
 * the next line, unless that is a key, a section or a comment. */
bool sb_next_line(ini_reader *reader, mistake *found);
