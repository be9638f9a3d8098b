/* Compiled once for each ISA and precision; the build names the SYMBOL to define. */
#include "integrators/runtime/interpreter_loop.h"
#include "integrators/runtime/screen.h"

const isa_code SYMBOL = {ISA, PRECISION, LANES, interpret_job, screen};
