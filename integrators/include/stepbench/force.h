/* Forces, given as accelerations a = f(t, x, v): length per time unit squared. */
#ifndef STEPBENCH_FORCE_H
#define STEPBENCH_FORCE_H

#include "particles.h"

/* The first five are compiled into each built-in explicit method. A formula is as fast once it is compiled
 * (compiler.h). */
typedef enum sb_force_kind {
    SB_FORCE_GRAVITY,        /* g */
    SB_FORCE_LINEAR_DRAG,    /* g - c (v - w) */
    SB_FORCE_QUADRATIC_DRAG, /* g - c |v - w| (v - w) */
    SB_FORCE_SPRING,         /* -k x - c v + (f cos(omega t), 0, 0) */
    SB_FORCE_CENTRAL,        /* -mu x / |x|^3 */
    SB_FORCE_FORMULA,        /* `formula`: see formula.h */
    SB_FORCE_CALLBACK,       /* `accelerate` */
    SB_FORCE_N_BODY          /* G times the sum of m d / (|d|^2 + softening^2)^1.5, where d leads to each other body */
} sb_force_kind;

/* Where the built-in forces find their parameters. Formulas and callbacks number theirs as they like. */
enum { SB_GX, SB_GY, SB_GZ, SB_WX, SB_WY, SB_WZ, SB_C, SB_K, SB_F, SB_OMEGA, SB_MU };
/* Where SB_FORCE_N_BODY finds its own. Only the mass may have an array in `each`. The force is always coupled. */
enum { SB_BODY_MASS, SB_BODY_G, SB_BODY_SOFTENING };
enum { SB_MAX_PARAMETERS = 32 };

typedef struct sb_force sb_force;
typedef struct sb_formula sb_formula;

/* One call's work for a force callback. The arrays belong to the library, and last until the callback returns. */
typedef struct sb_force_batch {
    const sb_force *force;
    double t;
    size_t first;    /* which particle element 0 is: the index into `force->each` and arrays of your own */
    sb_particles at; /* where to evaluate; read only */
    void *a[3];      /* receives `at.count` accelerations in `at.precision` */
} sb_force_batch;

/* Start from zero, and set what you need. The stepper copies this struct, but not what it points to. */
struct sb_force {
    sb_force_kind kind;
    double value[SB_MAX_PARAMETERS]; /* a NaN that a built-in force or a formula would read is SB_INVALID */
    /* Where not NULL, an array in the particles' precision that gives each particle its own value. */
    const void *each[SB_MAX_PARAMETERS]; /* must not overlap the particles' arrays; its values are not checked */

    const sb_formula *formula;

    /* The rest describes SB_FORCE_CALLBACK. With threads, the callbacks run on several at once. */
    void (*accelerate)(const sb_force_batch *batch);
    /* Optional: the c of a term -c v in the force, per time unit. The game engines' rules treat that term apart. */
    double (*damping)(const sb_force *force, sb_precision precision, size_t particle, double t);
    void *user;
    unsigned precisions;   /* SB_HAS_F64, SB_HAS_F32 or both */
    bool ignores_velocity; /* saves implicit methods work, and lets splitting methods claim their full order */
    bool coupled;          /* particles act on each other, so every call gets all of them, on one thread */

    void *reserved[4]; /* anything but zero is SB_INVALID */
};

/* A built-in force by the name of its file, such as "linear-drag", with all of its parameters at zero. Returns
 * SB_INVALID if there is none. */
SB_API sb_status sb_force_find(const char *name, sb_force *force);

/* Parameter `index` as one particle sees it. */
static inline double sb_force_parameter(const sb_force *force, sb_precision precision, size_t particle, int index)
{
    const void *each = force->each[index];
    if (!each)
        return force->value[index];
    return precision == SB_F64 ? ((const double *)each)[particle] : (double)((const float *)each)[particle];
}

#endif
