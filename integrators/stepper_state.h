#pragma once

#include "integrators/engine.h"

/* Particles per call of a method that is not built in, which also bounds its scratch arrays. */
enum { METHOD_TILE = 256 };

struct sb_stepper {
    sb_plan plan;
    sb_particles particles;
    size_t capacity;
    sb_mode mode;

    void *carried; /* the method's arrays, `carried_stride` apart */
    size_t carried_stride;
    double carried_for_h; /* the step length that they were made for; 0 when they are stale */

    int threads;
    int team;           /* the threads that OpenMP gave to the latest step; 0 if it has not been asked */
    sb_engine *engines; /* one for each thread */
};
