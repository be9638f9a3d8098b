/* The seam between the driver and the methods. Explicit, implicit and foreign methods all stand behind it, and the
 * driver asks one what it can do, never which it is. */
#pragma once

#include <stepbench/compiler.h>

#include "integrators/internal/arrays.h"
#include "integrators/internal/evaluator.h"

struct error_estimator;
struct sb_tolerance;

/* A method at work on one thread. */
typedef struct integrator integrator;

struct integrator {
    /* As in sb_method. `start` is NULL if nothing is carried. */
    sb_status (*step)(integrator *self, const sb_job *job);
    sb_status (*start)(integrator *self, const sb_job *job);
    /* Takes that step and the next. Only called if the stepper has a kernel for it. */
    void (*step_pair)(integrator *self, const sb_job *job);
    /* Optional, for a method with a program of its own: as sb_fill_kernel_table. It may set `has_own_kernel`. */
    sb_status (*compile)(integrator *self, const sb_compiler *compiler, size_t count, bool takes_single_particles);
    void (*destroy)(integrator *self);

    size_t tile;    /* the most particles in a job, unless they are coupled */
    size_t carried; /* arrays, which follow the state's */
    /* Optional: for each of those, the velocity of which it is the acceleration, or -1. */
    const int *acceleration_of;
    bool saves; /* honours the job's `saved` */
    /* Honours the job's `t_each` and `h_each`, and needs no particle to be at its own index. An implicit method passes
     * over an element whose h is 0. */
    bool takes_own_times;
    bool uses_simd; /* on the stepper's ISA */
    bool has_own_kernel;
};

typedef struct integrator_setup {
    const sb_method *method;
    evaluator *force;
    const struct kernel_table *kernels; /* may gain kernels later */
    size_t capacity;                    /* particles */
    bool has_walls;                     /* and so may get jobs with `held` */
} integrator_setup;

/* Returns SB_NO_MEMORY or SB_UNSUPPORTED, and then holds nothing. */
typedef sb_status integrator_maker(const integrator_setup *setup, integrator **made);

/* The released sb_step has room for three axes only. So a method that can step any system has sb_has_scheme as its
 * `step`, and one of these as its `user`. A copy of its description then works too, and a copy that is given a `step`
 * of its own runs that, as any method in C does. */
typedef struct sb_scheme {
    integrator_maker *create;
    const method_rule *rule; /* NULL if it has no text */
    /* Optional, for a method without a text: lets it adapt its steps (solver.h). */
    sb_status (*create_estimator)(const integrator_setup *setup, const struct sb_tolerance *tolerance,
                                  struct error_estimator **made);
} sb_scheme;

/* Returns SB_UNSUPPORTED: only a stepper can run a scheme. */
SB_INTERNAL sb_status sb_has_scheme(const sb_step *step);

/* Like sb_stepper_create, for a force of any shape. There is an array for each position, and then for each velocity. */
SB_INTERNAL sb_status sb_stepper_create_over(const sb_stepper_def *def, void *const *arrays, size_t count,
                                             sb_precision precision, sb_stepper **stepper);

/* The sum of its threads' `careful_steps` (evaluator.h). */
SB_INTERNAL uint64_t sb_count_careful_steps(const sb_stepper *stepper);

/* Does what a job's `saved` asks, for a method that has no quicker way. */
static inline void save_arrays(const sb_job *job, size_t arrays, size_t stride, sb_precision precision)
{
    for (size_t i = 0; i < arrays; i++)
        memcpy(real_at(job->saved, precision, i * stride), real_at(job->arrays[i], precision, job->offset),
               job->count * real_size(precision));
}
