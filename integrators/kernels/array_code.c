/* Gathers the code that works on whole arrays. Compiled once for each ISA and precision; the build names the SYMBOL
 * to define. */
#include "integrators/formula/evaluate.h"
#include "integrators/kernels/staged.h"
#include "integrators/walls/screen.h"

const sb_array_code SYMBOL = {
    .isa = ISA,
    .precision = PRECISION,
    .staged_step = staged_step,
    .evaluate_formula = evaluate_formula,
    .screen = screen,
};
