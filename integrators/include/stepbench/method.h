/* Integration methods: the built-in ones, and the vtable for yours. */
#ifndef STEPBENCH_METHOD_H
#define STEPBENCH_METHOD_H

#include "particles.h"

enum { SB_MAX_CARRIED = 12, SB_MAX_SCRATCH = 64 };

typedef struct sb_method sb_method;
typedef struct sb_step sb_step;

/* One call's work for a method: some of a stepper's particles, or all of them if the force is coupled. Every array
 * has `particles.count` elements in `particles.precision`, and belongs to the stepper. */
struct sb_step {
    sb_particles particles; /* the state at `t`: overwrite it with the state at `t + h` */
    double t;
    double h;
    void *carried[SB_MAX_CARRIED]; /* the method's `carried` arrays, kept from step to step */
    void *const *scratch;          /* the method's `scratch` arrays, with undefined contents */
    void *workspace;               /* what the method's `create` returned for this thread */
    const sb_method *method;
    size_t first; /* the index of element 0 among the stepper's particles */
    bool coupled;
    bool ignores_velocity;

    /* Writes into `a` the accelerations at time `t` of this step's particles `offset` to `offset + at->count - 1`, as
     * if they were in the state `at`. A coupled force takes only the whole range. */
    void (*accelerate)(const sb_step *step, double t, size_t offset, const sb_particles *at, void *const a[3]);

    struct sb_engine *engine; /* private */
};

enum {
    SB_METHOD_SYMPLECTIC = 1 << 0, /* for forces of position alone */
    SB_METHOD_REVERSIBLE = 1 << 1, /* likewise */
    SB_METHOD_IMPLICIT = 1 << 2,
    /* The carried values hold for a step of any length, as an acceleration does and a previous position does not.
     * Without this flag, `start` runs again whenever h changes, except in sb_stepper_step_frame. */
    SB_METHOD_CARRIES_FOR_ANY_H = 1 << 3
};

/* Only `name` and `step` are required. Only a stepper may call the functions. */
struct sb_method {
    const char *name;
    const char *aliases; /* separated by spaces */
    const char *summary; /* one line */
    const char *update;  /* the equations, one to a line */
    const char *source;  /* of the coefficients */
    const char *advice;  /* when to choose it */

    int order;               /* for smooth forces of time and position; 0 if not declared */
    int order_with_velocity; /* when the force depends on velocity too; 0 for the same */
    int evaluations;         /* of the force per step; 0 if it varies */
    unsigned flags;
    unsigned precisions; /* SB_HAS_F64, SB_HAS_F32 or both */
    int carried;         /* arrays to keep between steps, up to SB_MAX_CARRIED */
    int scratch;         /* arrays for use within a step, up to SB_MAX_SCRATCH */

    /* Advances the particles. To find an impact, the stepper repeats a step from the same state with other lengths,
     * so keep all memory in the carried arrays. Any status but SB_OK stops the stepper, and reaches its caller. */
    sb_status (*step)(const sb_step *step);
    /* Fills the carried arrays from the state: before the first step, and after an impact or a restart. */
    sb_status (*start)(const sb_step *step);
    /* Make and free one thread's workspace; NULL from `create` means no memory. `coupled_count` is the number of
     * particles under a coupled force, and otherwise 1. */
    void *(*create)(const sb_method *method, size_t coupled_count);
    void (*destroy)(void *workspace);
    const void *user;

    void *reserved[4]; /* anything but zero is SB_INVALID */
};

/* The built-in methods, which last as long as the program. NULL past the last one. */
SB_API const sb_method *sb_method_at(size_t index);

/* By name or alias. NULL if there is none. */
SB_API const sb_method *sb_method_find(const char *name);

enum { SB_MAX_METHOD_BYTES = 1000000, SB_MAX_METHOD_LINES = 2000, SB_MAX_STAGES = 128 };

typedef struct sb_text_error {
    const char *message; /* static */
    size_t line;         /* from 1 */
    size_t offset;       /* of the offending word within the whole text, in bytes */
    size_t length;       /* 0 where something is missing */
} sb_text_error;

/* Reads a method from the text of its file, in UTF-8:
 *
 *     [step]
 *     v = v + h*f(t, x, v)
 *     x = x + h*v
 *
 * `name` serves if the text gives none. Keeps neither. Returns SB_INVALID, with `error` filled in unless it is NULL, or
 * SB_NO_MEMORY. The method is interpreted until you call sb_stepper_compile. */
SB_API sb_status sb_method_create(const char *text, const char *name, sb_method **method, sb_text_error *error);

/* Only for what sb_method_create made. Destroy the steppers that use it first. Accepts NULL. */
SB_API void sb_method_destroy(sb_method *method);

#endif
