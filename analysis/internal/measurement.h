/* How far a trajectory is from the true one. */
#pragma once

#include "analysis/internal/adaptive_run.h"
#include "analysis/internal/reference.h"

/* One run at one dt, or at one tolerance. An error that is not finite is infinite; a figure that does not apply is NaN.
 */
typedef struct measurement {
    double dt;   /* NaN for adaptive steps */
    double rtol; /* 0 for fixed ones */
    uint64_t steps;
    /* SB_SOLVE_FAILED or SB_ENDLESS_IMPACTS if the method could not finish; the errors are then NaN. An adaptive run
     * that could not has the status of its `adaptive`, and infinite errors. */
    sb_status status;
    adaptive_outcome adaptive; /* its `steps` are the mean that those above round */
    double error, final_error, energy_error;
    double velocity_error;
    /* From the value on the reference, or without one from that at the start. `energy_error` repeats one of these. */
    double invariant_errors[MAX_INVARIANTS];
    double force_evals;  /* per particle */
    double apex;         /* the y farthest against gravity */
    sb_state end;        /* of particle 0; of a model's only after a stop, and then `x` is its first three variables */
    double end_t;        /* after a stop: when that was, or t_end */
    size_t missed_stops; /* particles that run on to t_end, though the reference, if there is one, stops */

    /* What the error is judged against, all in length units. */
    double extent; /* how far the true motion gets from its start */
    double stride; /* the longest way that it goes in one step */
    double size;   /* what round-off is relative to: the coordinates, and the way that a slip in speed has to grow */
    double uncertainty; /* the reference's uncertainty, and a foreign program's printed digits */
    double energy_size;
    double top_speed, top_acceleration;
    double velocity_uncertainty; /* a foreign program's printed digits, in length per time */
    /* How many times more than usual the motion magnifies a rounding, as a balanced pendulum does; 0 counts as 1. */
    double amplification;
    /* How many times larger than a step's move the terms are that a tableau adds up to get it; 0 without one. */
    double cancellation;
    /* The largest change of a component of the true velocity in one step, as a share of that component's range. */
    double velocity_jump;
    /* The fastest that the error in position grows. It is the velocity's error, as the positions alone show it. */
    double error_rate;
    /* The mean time, as a share of the run, that the error takes to reach its largest. An error that has merely
     * saturated comes later as dt shrinks, and one that belongs to a wrong limit does not. */
    double lag, velocity_lag;
    bool has_walls;
    bool has_jumps;  /* in the force, or at walls */
    bool remembers;  /* the method may work from its previous position, so that a rounding becomes a velocity */
    bool may_be_f32; /* a foreign program printed nothing that a float could not hold */
} measurement;

static inline double mean_steps(const measurement *run)
{
    return run->rtol > 0 ? run->adaptive.steps : (double)run->steps;
}

static inline bool has_blown_up(const measurement *run)
{
    return run->error > 100 * (run->extent + run->size);
}

/* Whether the steps are short beside the true motion's quickest change. Longer ones can leap over it, and then their
 * error says nothing of what shorter ones would do. A quarter is about 13 steps to a period of a spring. */
static inline bool resolves_motion(const measurement *run)
{
    return run->stride <= run->extent / 4 && run->velocity_jump <= 0.25;
}

/* Stops as soon as the error passes `give_up_at`, which may be infinite, and then only `error` is meaningful. A method
 * that cannot finish is noted in the result; other failures are returned. */
sb_status sb_measure(reference *truth, const sb_stepping *how, double dt, double give_up_at, measurement *result);

/* Likewise, but the error is looked at in only about `samples` steps, which is several times quicker on a long run.
 * `runs` is about how many like it there will be, which can share the cost of compiling. */
sb_status sb_measure_sampled(reference *truth, const sb_stepping *how, double dt, double give_up_at, uint64_t samples,
                             double runs, measurement *result);

/* What both of those do with adaptive steps. The error is looked at after each accepted one. */
sb_status sb_measure_adaptive(reference *truth, const sb_stepping *how, double give_up_at, measurement *result);

/* The run with the velocity's error in the place of the position's, and speeds in the place of lengths. */
measurement sb_velocity_view(const measurement *run, sb_precision precision);

/* The error that rounding typically causes in such a run, with `uncertainty` added. */
double sb_noise_floor(const measurement *run, sb_precision precision);

/* Likewise if every rounding pushes the same way, as it can under a constant force. */
double sb_noise_ceiling(const measurement *run, sb_precision precision);

/* What the trajectory says of the velocity. A component that it lacks is passed as the true one. */
typedef enum velocities_known { NO_VELOCITIES, SOME_VELOCITIES, ALL_VELOCITIES } velocities_known;

/* Gathers a measurement from a trajectory's states, given at increasing times. */
typedef struct error_accumulator {
    reference *truth;
    measurement result;
    struct variable_history *histories; /* for each particle and variable */
    double *rates;                      /* of one particle's variables, on the reference */
    double *first_invariants;           /* of each group; only without a reference */
    bool measures_invariants;
    /* The caller may set this. The reference meets a wall a moment sooner or later than such a row, and so the energy
     * that the impact takes would count as an error. */
    bool has_rows_at_impacts;
    /* The caller may set this to the method's. A particle then counts only while both it and its reference run. */
    const double *stop_times;
    double shared_t; /* the latest time at which one did */
    uint64_t rows;
    double last_t, error_integral, velocity_error_integral;
} error_accumulator;

/* `dt` is the longest step. Returns SB_NO_MEMORY. Call sb_accumulator_end either way. */
sb_status sb_accumulator_begin(reference *truth, double dt, velocities_known known, error_accumulator *gathered);

/* Fails as sb_reference_seek does. */
sb_status sb_accumulator_add(error_accumulator *gathered, double t, const double *states);

/* One group's states at the end of the time that it shares with the reference, which comes before the next row.
 * `states` has room for every particle's. Fails as sb_reference_seek does. */
sb_status sb_accumulator_add_shared_end(error_accumulator *gathered, size_t first, double t, const double *states);

/* Where every particle has stopped, or is at t_end. Fails as sb_reference_seek does. */
sb_status sb_accumulator_add_stops(error_accumulator *gathered, const double *states);

/* Frees what the accumulator holds. */
measurement sb_accumulator_end(error_accumulator *gathered);
