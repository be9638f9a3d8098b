/* Loops that do nothing but one kind of work, as fast as the CPU can. */
#pragma once

#include <stepbench/stepper.h>

/* In fast math a "multiply" is a fused multiply-add. */
typedef enum probe_kind {
    PROBE_ADD,
    PROBE_MULTIPLY,
    PROBE_MIXED,
    PROBE_ROOT,
    PROBE_DIVIDE,
    PROBE_STREAM,
    PROBE_KINDS
} probe_kind;

/* Instructions of the probed kind in one turn of a loop; the mixed probe has this many of each. */
enum { PROBE_WIDTH = 12 };

typedef struct probe_code {
    sb_isa isa;
    sb_precision precision;
    sb_math math;
    size_t lanes;
    void (*compute)(probe_kind kind, uint64_t turns);
    /* Loads and stores elements `begin` to `end - 1` of 6 or 9 arrays, `stride` apart, as a step has to. */
    void (*stream)(void *block, size_t stride, size_t arrays, size_t begin, size_t end);
} probe_code;
