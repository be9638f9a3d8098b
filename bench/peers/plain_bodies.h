/* Leapfrog on N bodies, as plain loops that the compiler vectorises. */
#pragma once

#include <stdint.h>

enum { RACE_BODIES = 256 };

typedef struct plain_bodies {
    _Alignas(64) double x[3][RACE_BODIES];
    double v[3][RACE_BODIES], a[3][RACE_BODIES], mass[RACE_BODIES];
    int count; /* read at run time, as ours is */
    double gravitational_constant;
    double softening; /* above 0, which spares the loops a test for a body's pull on itself */
} plain_bodies;

typedef void plain_leapfrog(plain_bodies *all, double dt, uint64_t steps);

/* The inner loop runs over the bodies that pull, or over those that are pulled. */
plain_leapfrog leapfrog_over_pulling, leapfrog_over_pulled;
