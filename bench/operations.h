/* The arithmetic that one particle's step cannot do without. */
#pragma once

#include <stepbench/stepper.h>

/* A fused multiply-add counts as one multiplication. */
typedef struct operations {
    double adds, multiplies, roots, divisions;
} operations;

typedef struct instruction_set {
    bool fuses;
    int estimate_terms; /* of the series that refines an estimated root; 0 where the divider takes every root */
} instruction_set;

/* One evaluation; nothing for a force that is not built in. */
operations count_force(sb_force_kind force, instruction_set machine);

/* A whole step, without what a compiler removes: repeated terms, unused ones, and those that are the same for every
 * particle. False for a method that is not an explicit built-in one. */
bool count_step(const sb_method *method, sb_force_kind force, instruction_set machine, operations *total);
