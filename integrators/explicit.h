/* How the explicit methods, which are formulas, stand behind the method vtable. */
#pragma once

#include <stepbench/method.h>

/* Runs the stepper's method on a fused kernel where the force has one, and otherwise on the staged engine. */
sb_status sb_explicit_step(const sb_step *step);

/* That step and the next, where steps_in_pairs. */
void sb_explicit_step_pair(const sb_step *step, double second_t);

/* The `start` of a method that hands its last acceleration to its next step. */
sb_status sb_carry_acceleration(const sb_step *step);

/* What one step takes, counted by running the formula. */
typedef struct sb_explicit_tally {
    size_t index; /* in the registry */
    int evaluations;
    size_t temporaries; /* 3-vectors */
} sb_explicit_tally;

/* False if the method is not one of the registry's explicit ones. */
bool sb_tally_explicit(const sb_method *method, sb_explicit_tally *tally);
