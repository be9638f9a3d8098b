/* One method at work on a scene's particles, with steps that they choose themselves. Each group of particles has its
 * own clock, so the groups run one after another. */
#pragma once

#include "analysis/internal/simulation.h"
#include "integrators/internal/solver.h"

/* An attempted step of one group. A wall or a stop may have cut it short. */
typedef struct adaptive_step {
    size_t first;
    uint64_t number; /* of accepted steps, with this one */
    double t, end;
    bool accepted;
    bool is_last;         /* it ends at the stop, or at t_end */
    const double *states; /* of every particle, but only the group's are valid: at `end`, if it was accepted */
    struct adaptive_run *run;
} adaptive_step;

/* How one group's run ended. */
typedef struct group_end {
    size_t first;
    sb_solver_report report;
    bool stopped;         /* by the scene's EVENT_STOP */
    const double *states; /* as in a step; the earlier groups' are at their ends too */
} group_end;

/* Each function may be NULL. Without `step`, and without conditions, the particles share the SIMD lanes and threads. */
typedef struct adaptive_listener {
    bool (*step)(void *self, const adaptive_step *step); /* returns false to give the whole run up */
    void (*end)(void *self, const group_end *end);
    /* Hears of the scene's EVENT_AT, before the step that holds it. `states` are the group's alone. */
    void (*event)(void *self, const adaptive_step *step, size_t particle, double t, const double *states);
    void *self;
} adaptive_listener;

typedef struct adaptive_outcome {
    double steps, rejected, evaluations; /* means over the particles */
    size_t failures;                     /* particles that could not go on */
    sb_status failure;                   /* of the first of those, and how far it got */
    double failed_at;
    size_t failed_particle;
} adaptive_outcome;

/* Adds a group of `size` particles to the sums. */
static inline void count_in_outcome(adaptive_outcome *outcome, size_t first, size_t size, sb_solver_report report)
{
    outcome->steps += (double)(size * report.steps);
    outcome->rejected += (double)(size * report.rejected);
    outcome->evaluations += (double)(size * report.evaluations);
    if (report.status != SB_OK && outcome->failures == 0) {
        outcome->failure = report.status;
        outcome->failed_at = report.t;
        outcome->failed_particle = first;
    }
    outcome->failures += report.status != SB_OK ? size : 0;
}

static inline void take_means(adaptive_outcome *sums, size_t particles)
{
    sums->steps /= (double)particles;
    sums->rejected /= (double)particles;
    sums->evaluations /= (double)particles;
}

/* Whether a status is that of a run which could not go on, as opposed to one that could not be made. */
static inline bool is_adaptive_failure(sb_status status)
{
    return status == SB_STEP_VANISHED || status == SB_TOO_MANY_STEPS || status == SB_STIFF;
}

sb_tolerance sb_tolerance_of(const sb_stepping *how);

/* Like sb_solver_create_over. */
sb_status sb_create_solver(const sb_stepper_def *def, const sb_tolerance *tolerance, const state_arrays *all,
                           step_observer *observe, void *user, sb_solver **solver);

/* Fails as sb_solver_create does. A particle that cannot go on is noted in the outcome. */
sb_status sb_run_adaptively(const scene *world, const sb_stepping *how, double t_end, adaptive_listener listener,
                            adaptive_outcome *outcome);

/* For a listener: the group's states at a time within an accepted step, in `states`, which is for that group alone.
 * They are the method's own step of that length, and so as good as those at the end. If the method fails there, they
 * are NaN. */
void sb_states_within(const adaptive_step *step, double t, double *states);
