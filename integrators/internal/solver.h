/* What the analysis needs of a solver besides its public calls. */
#pragma once

#include <stepbench/adaptive.h>

#include "integrators/internal/integrator.h"

/* An attempted step of one particle, or of all of them if they are coupled. States are as [array * size + particle]. */
typedef struct attempted_step {
    size_t first, size; /* the particles */
    double t, h;        /* where a wall cut the step short, h is what was taken */
    double end;         /* t + h, as the solver's clock has it */
    bool accepted;
    const double *before;
    double *after;
    struct solver_thread *thread;
} attempted_step;

/* Returns false to end that particle's run. Its state and time are then what the observer leaves in `after` and `end`.
 */
typedef bool step_observer(void *user, attempted_step *step);

/* Like sb_solver_create, for a force of any shape. An observer, if not NULL, sees every attempt, one particle after
 * another, on the calling thread. */
SB_INTERNAL sb_status sb_solver_create_over(const sb_stepper_def *def, const sb_tolerance *tolerance,
                                            void *const *arrays, size_t count, sb_precision precision,
                                            step_observer *observe, void *user, sb_solver **solver);

/* For an observer: the state a time s into an accepted step. It is the method's own step of that length, so it is as
 * good as the state at the end, with any tableau. It changes neither the run nor its counts. Fails as the method does.
 */
SB_INTERNAL sb_status sb_state_within_step(const attempted_step *step, double s, double *state);

/* Like sb_stepper_get_report, with the counts summed over the particles. */
SB_INTERNAL sb_stepper_report sb_describe_solver(const sb_solver *solver);

/* The fewest particles that keep the lanes of this many threads full. */
SB_INTERNAL size_t sb_solver_width(const sb_solver *solver, size_t threads);

/* A method that tries its steps in C, one group of particles at a time. */
typedef struct error_estimator error_estimator;

struct error_estimator {
    /* The job's arrays are the state and then the accelerations there. Writes the state a step later into `result`, and
     * returns the mean square that sb_tolerance describes. May set `next_h`, which overrules the controller. `is_new`
     * is set unless this attempt follows on from the last. */
    double (*attempt)(error_estimator *self, const sb_job *job, void *const *result, bool is_new, double *next_h);
    void (*destroy)(error_estimator *self);
    int order; /* the estimate is proportional to h to this power; 0 to take that from the tableau */
};
