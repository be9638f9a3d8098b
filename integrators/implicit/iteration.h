/* One iteration of Newton's method on an implicit step, as a program that many particles can run in their lanes. */
#pragma once

#include "integrators/internal/rules.h"

/* Its arrays are the state, the unknowns, the progress, and with `has_walls` a 1 or a 0 for each position that is held
 * or free. It replaces all but the last kind. Unknown number k * stages + i is velocity k at implicit stage i, and
 * starts as the state's.
 *
 * The progress starts as infinity, and is then the size of the latest correction. Once it is not positive it
 * stays, and so does the state: the new one if it is SOLVED, and the old one if it is 0. */
typedef struct newton_iteration {
    program code;
    int stages; /* that are implicit */
} newton_iteration;

enum { SOLVED = -1 };

/* Returns SB_NO_MEMORY, or SB_UNSUPPORTED if the program would be slower than elimination on a matrix. */
sb_status sb_write_newton_iteration(const tableau *butcher, const sb_formula *force, sb_precision precision,
                                    bool has_walls, newton_iteration *made);
