/* A solver, and what each of its threads works with. */
#pragma once

#include "integrators/adaptive/attempt.h"
#include "integrators/internal/solver.h"
#include "integrators/internal/switches.h"
#include "integrators/runtime/interpreter.h"
#include "integrators/runtime/kernel_table.h"
#include "integrators/walls/walls.h"

enum {
    MOST_LANES = 96, /* of a thread; it uses six registers' worth */
    QUEUE = 64       /* particles whose first steps are chosen together */
};

/* What is kept of a particle between calls. */
typedef struct particle_record {
    double t, wish;
    uint64_t steps, rejected, evaluations;
    sb_status status;
} particle_record;

/* The arrays of the variables in attempt.h, and then one for each parameter that varies. */
typedef struct lane_block {
    void **arrays;
    const void *each[SB_MAX_PARAMETERS];
    size_t width;
} lane_block;

/* The particle in a lane. Times are counted in the thread's attempts, which every lane makes together. */
typedef struct lane {
    size_t particle;
    uint64_t loaded_at, next_check;
    uint64_t evaluations_before; /* the thread's, where lanes are taken one at a time */
    int stiff_checks;            /* in a row */
} lane;

typedef struct solver_thread {
    _Alignas(CACHE_LINE) sb_solver *solver;
    evaluator *force;
    integrator *attempts;       /* runs the solver's `rule` */
    error_estimator *estimator; /* NULL if that makes the whole attempt */
    void **results;             /* where the estimator writes each place of the state, in the working block */
    bool estimator_is_new;
    uint64_t attempts_made, soonest_check;

    lane_block working, queue;
    lane lanes[MOST_LANES];
    size_t active;
    size_t queued_first, queued_next, queued_end; /* particles */

    /* For steps that are watched, by walls or by an observer. */
    integrator *fixed; /* the method at a given step */
    wall_solver *walls;
    const bool *held;
    lane_block before, trial;
    double *states; /* two, for the observer */

    interpreter jump_times;
    interval *bounds; /* for the search of the switches */
    void **scratch;   /* arrays for one group: a state and its accelerations, twice, and then the jumps' times */
} solver_thread;

struct sb_solver {
    const sb_method *method;
    sb_force force;
    sb_walls walls;
    sb_tolerance tolerance;
    state_shape shape;
    sb_precision precision;
    double settings[LANE_SETTINGS];
    method_rule rule;
    int first_array[LANE_VARIABLES + 1];
    size_t lane_arrays, own_arrays; /* with and without the parameters' */
    kernel_table kernels, fixed_kernels;
    uint64_t start_evaluations, attempt_evaluations;
    bool is_implicit;
    program jumps;    /* the times at which the force is known to jump */
    program switches; /* those whose times the force does not state */

    /* Particles share the lanes only under a force with a graph, with an explicit method, and unwatched. Otherwise
     * there is one lane, of `group` particles. */
    bool shares_lanes;
    size_t group;
    size_t block; /* lanes that a kernel takes at once */
    step_observer *observe;
    void *user;

    void **arrays; /* the caller's */
    size_t count;
    particle_record *records;
    double goal;
    size_t unclaimed; /* the first particle that no thread has taken */

    int threads;
    struct team *team;
    solver_thread *workers;
};

/* Takes particles until none are left, and brings each to the goal. */
void sb_evolve(solver_thread *thread);

/* One attempt in the single lane, with walls and the observer. Returns false if that ends the run. */
bool sb_attempt_watched(solver_thread *thread, sb_status *status);

/* One attempt in the first `count` elements of the working block. */
void sb_attempt(solver_thread *thread, size_t count);

/* Computes a lane's acceleration, and where its next attempt will end. */
void sb_start_lane(solver_thread *thread, size_t index);

/* Whether stability, rather than accuracy, limits the lane's step. */
bool sb_step_is_stiff(solver_thread *thread, size_t index);

/* Where the particle's steps must next stop: just before a jump, or at the goal. */
double sb_next_stop(solver_thread *thread, size_t particle, double t);

/* Takes a lane that has stopped before a jump to just after it. */
void sb_cross_jump(solver_thread *thread, size_t index);

static inline double get_lane(const sb_solver *solver, const lane_block *block, lane_variable which, size_t index)
{
    return real_get(block->arrays[solver->first_array[which]], solver->precision, index);
}

/* A scalar, for each particle of the lane. */
static inline void set_lane(const sb_solver *solver, const lane_block *block, lane_variable which, size_t index,
                            double value)
{
    for (size_t i = 0; i < solver->group; i++)
        real_set(block->arrays[solver->first_array[which]], solver->precision, index + i, value);
}

/* Copies `count` elements of each of the first `arrays` arrays. */
static inline void copy_elements(const sb_solver *solver, size_t arrays, void *const *to, size_t to_index,
                                 void *const *from, size_t from_index, size_t count)
{
    if (count == 1 && solver->precision == SB_F64) {
        for (size_t k = 0; k < arrays; k++)
            ((double *)to[k])[to_index] = ((const double *)from[k])[from_index];
        return;
    }
    for (size_t k = 0; k < arrays; k++)
        memmove(real_at(to[k], solver->precision, to_index), real_at(from[k], solver->precision, from_index),
                count * real_size(solver->precision));
}

/* A job for elements of a block. Shared lanes hold copies of their parameters, and a single lane uses the caller's. */
static inline sb_job lane_job(const solver_thread *thread, const lane_block *block, size_t index, size_t count)
{
    const sb_solver *solver = thread->solver;
    return (sb_job){.arrays = block->arrays,
                    .offset = index,
                    .count = count,
                    .value = solver->force.value,
                    .each = solver->shares_lanes ? block->each : solver->force.each,
                    .first = solver->shares_lanes ? index : thread->lanes->particle,
                    .settings = solver->settings,
                    .held = thread->held,
                    .held_stride = solver->group,
                    .tail_may_differ = !solver->shares_lanes};
}
