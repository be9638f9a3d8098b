/* A stepper moves particles through time with one method, under one force, between optional walls.
 *
 * Stepping allocates nothing (though OpenMP may, the first time that it starts its threads). Steppers share no state,
 * so different threads may use different steppers at once. */
#ifndef STEPBENCH_STEPPER_H
#define STEPBENCH_STEPPER_H

#include "force.h"
#include "method.h"

enum { SB_MAX_THREADS = 1024, SB_MAX_IMPACTS = 200000 };

typedef enum sb_isa { SB_ISA_AUTO, SB_ISA_SCALAR, SB_ISA_SSE2, SB_ISA_AVX2, SB_ISA_AVX512, SB_ISA_NEON } sb_isa;

typedef enum sb_math {
    SB_MATH_STRICT, /* the same bits on every ISA, in every mode and with any number of threads */
    SB_MATH_FAST    /* may fuse operations and refine estimates: within a few ulp of a step's largest term */
} sb_math;

typedef enum sb_mode {
    SB_MODE_FRAME, /* each step passes over all particles */
    SB_MODE_BATCH  /* sb_stepper_advance takes all its steps on one cache-sized tile before the next */
} sb_mode;

typedef enum sb_impact {
    SB_IMPACT_LOCATE, /* bounce at the instant when the method's own step reaches the wall; keeps the order */
    SB_IMPACT_CLAMP,  /* after the step, put a coordinate that is beyond a wall on it, and turn the velocity */
    SB_IMPACT_REFLECT /* likewise, but mirror the overshoot, scaled by the restitution */
} sb_impact;

/* An axis-aligned box. A side without a wall is infinite. */
typedef struct sb_walls {
    double min[3];
    double max[3];
    double restitution; /* the share of the normal speed that a bounce keeps; default 1 */
    double rest_speed;  /* a slower rebound becomes zero, and the particle slides; default 1e-6 */
    sb_impact impact;
} sb_walls;

/* Start from sb_default_stepper_def. */
typedef struct sb_stepper_def {
    const sb_method *method; /* must outlive the stepper; default rk4 */
    sb_force force;          /* default: none */
    sb_walls walls;          /* default: none */
    double snap;             /* if not 0, positions round to multiples of this after every step */
    sb_isa isa;
    sb_math math;
    sb_mode mode;
    int threads; /* default 1; more need a build with OpenMP */

    void *reserved[4]; /* anything but zero is SB_INVALID */
} sb_stepper_def;

/* What a stepper runs, and what it has done so far. */
typedef struct sb_stepper_report {
    sb_isa isa;           /* SB_ISA_SCALAR for an implicit method or one of yours, whatever its force runs on */
    bool fused;           /* the force is compiled into the method */
    int threads;          /* that ran the latest step, which OpenMP may make fewer than were asked for */
    uint64_t evaluations; /* of the force, summed over the particles */
    uint64_t contacts;    /* impacts, and departures from a wall after sliding along it */

    uint64_t reserved[4];
} sb_stepper_report;

typedef struct sb_stepper sb_stepper;

/* Whether this build has kernels for the ISA, and this CPU can run them. */
SB_API bool sb_isa_available(sb_isa isa);

/* "auto", "scalar", "sse2", "avx2", "avx512" or "neon"; NULL for any other value. */
SB_API const char *sb_isa_name(sb_isa isa);

SB_API sb_stepper_def sb_default_stepper_def(void);

/* The stepper works on the particles' arrays in place: they stay yours, and must outlive it. Returns SB_INVALID,
 * SB_NO_MEMORY, or SB_UNSUPPORTED for an ISA, precision or number of threads that is not to be had. */
SB_API sb_status sb_stepper_create(const sb_stepper_def *def, const sb_particles *particles, sb_stepper **stepper);

/* Accepts NULL. */
SB_API void sb_stepper_destroy(sb_stepper *stepper);

/* One step of length h > 0 from time t. A state that overflows is no error. After SB_INVALID nothing has moved; after
 * any other failure the particles are partly stepped. */
SB_API sb_status sb_stepper_step(sb_stepper *stepper, double t, double h);

/* Likewise, for one of a game's uneven frames. Where h changes, sb_stepper_step makes a method's carried values anew,
 * unless they hold for any h. This keeps them, as a game's own loop does, so a method that needs even steps goes wrong.
 */
SB_API sb_status sb_stepper_step_frame(sb_stepper *stepper, double t, double h);

/* Steps `first_step` to `first_step + steps - 1`, where step i starts at i * dt. Fails like sb_stepper_step. */
SB_API sb_status sb_stepper_advance(sb_stepper *stepper, double dt, uint64_t first_step, uint64_t steps);

/* Call this after you change positions, velocities or per-particle parameters, so that a method which carries values
 * between steps computes them anew. */
SB_API void sb_stepper_restart(sb_stepper *stepper);

/* Changes `force.value[index]`, and restarts. Returns SB_INVALID for a bad index, or a NaN that the force reads. */
SB_API sb_status sb_stepper_set_parameter(sb_stepper *stepper, int index, double value);

/* Steps only the first `count` particles from now on, and restarts. Returns SB_INVALID for more particles than the
 * stepper was created with, and SB_UNSUPPORTED under a coupled force. */
SB_API sb_status sb_stepper_set_count(sb_stepper *stepper, size_t count);

/* The stepper's array of carried value `index`, to save or restore; NULL if the method has no such value. It is
 * filled by the first step after a restart. */
SB_API void *sb_stepper_carried(sb_stepper *stepper, int index);

SB_API sb_stepper_report sb_stepper_get_report(const sb_stepper *stepper);

#endif
