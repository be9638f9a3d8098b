/* The C file that `export` prints. Users' text goes only into its comment and the demo's heading, and cannot end
 * either. */
#pragma once

#include "cli/input/request.h"
#include "integrators/internal/plain_c.h"

typedef struct c_file {
    const request *asked; /* with one method */
    export_def def;
    const char *order; /* what was measured, as a sentence */
} c_file;

/* Chooses the identifiers. The method must be explicit, and the force must have a graph. */
export_def name_exported_parts(const request *asked);

/* `functions` is what the library wrote for `def`. */
void print_c_file(FILE *out, const c_file *file, const char *functions);
