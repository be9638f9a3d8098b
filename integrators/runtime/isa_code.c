/* Compiled once for each ISA and precision; the build names the SYMBOL to define. */
#include "integrators/runtime/interpreter_loop.h"
#include "integrators/runtime/screen.h"
#include "integrators/runtime/snap_loop.h"

const isa_code SYMBOL = {.isa = ISA,
                         .precision = PRECISION,
                         .lanes = LANES,
                         .interpret = interpret_job,
                         .find_near = find_near,
                         .find_touching = find_touching,
                         .find_resting = find_resting,
                         .find_pressed = find_pressed,
                         .copy_where = copy_where,
                         .snap = snap};
