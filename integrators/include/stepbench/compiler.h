/* Fused kernels for forces and methods that were read at run time.
 *
 * The library has kernels for its own methods under its own forces, and interprets the rest. It can also write the C
 * for any of them, but it runs no programs, so you lend it a compiler. The analysis library has one: see analysis.h. */
#ifndef STEPBENCH_COMPILER_H
#define STEPBENCH_COMPILER_H

#include "stepper.h"

typedef struct sb_compiler {
    /* Compiles `source` with `flags`, links it with -lm, loads it, and returns the address of its symbol sb_kernels, or
     * NULL. The flags suit gcc and clang, and spaces separate them. The code must stay loaded for as long as the
     * stepper lasts. */
    const void *(*load)(void *user, const char *source, const char *flags);
    void *user;
} sb_compiler;

/* Replaces what the stepper interprets with compiled kernels. You may call it between any two steps: in strict math the
 * results keep their bits. Returns SB_NO_MEMORY, or SB_FAILED if the compiler does; the stepper then goes on as it was.
 */
SB_API sb_status sb_stepper_compile(sb_stepper *stepper, const sb_compiler *compiler);

#endif
