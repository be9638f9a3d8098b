/* Counts the floating-point instructions that a step really executes, by single-stepping the CPU. */
#pragma once

#include "integrators/internal/kernels.h"

typedef struct trace {
    operation_counts executed;     /* instructions, however many lanes each has */
    double roots_before_any_store; /* those taken before any particle's velocity along x had changed */
} trace;

/* Whether this is an optimised build for x86-64. Only SSE2 and AVX2 instructions are recognised. */
bool can_trace(void);

/* Traces the second step of `count` particles in f64, since the first also fills the carried values. */
trace trace_step(const sb_stepper_def *def, size_t count);
