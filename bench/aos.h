/* The explicit methods over an array of structs, to show what the library's struct of arrays buys. The formulas and the
 * compiler's flags are the same; the loop is the plain one, which the compiler vectorises as far as it can. */
#pragma once

#include <stepbench/stepper.h>

/* A body is x, y, z, vx, vy, vz, and then the acceleration if the method carries it. */
typedef void aos_kernel(const sb_force *force, void *bodies, size_t count, double t, double h);

typedef struct aos_kernel_set {
    sb_isa isa;
    sb_precision precision;
    sb_math math;
    sb_force_kind force;
    aos_kernel *const *step; /* in the registry's order */
    aos_kernel *start;       /* fills in the carried acceleration */
} aos_kernel_set;

typedef struct aos_stepper {
    sb_force force;
    sb_precision precision;
    sb_isa isa;
    sb_mode mode;
    int threads;
    aos_kernel *step, *start;
    void *bodies;
    size_t count;
    size_t width; /* reals in a body */
} aos_stepper;

/* Returns SB_UNSUPPORTED where there is no such kernel. Allocates nothing. */
sb_status aos_create(const sb_stepper_def *def, sb_precision precision, void *bodies, size_t count, aos_stepper *made);

/* Fills the bodies with repeats of `pattern`. */
void aos_load(const aos_stepper *stepper, const sb_particles *pattern);

/* From time 0. Returns the number of threads that ran. */
int aos_advance(const aos_stepper *stepper, double dt, uint64_t steps);
