/* How far a trajectory is from the true one. */
#pragma once

#include "analysis/reference/reference.h"
#include "analysis/simulation.h"

/* One run at one dt. An error that is not finite is infinite; a figure that does not apply is NaN. */
typedef struct measurement {
    double dt;
    uint64_t steps;
    sb_status
        status; /* SB_SOLVE_FAILED or SB_ENDLESS_IMPACTS if the method could not finish; the errors are then NaN */
    double error, final_error, energy_error;
    double force_evals; /* per particle */
    double apex;        /* the y farthest against gravity */
    sb_state end;       /* of particle 0 */

    /* What the error is judged against, all in length units. */
    double extent; /* how far the true motion gets from its start */
    double stride; /* the longest way that it goes in one step */
    double size;   /* what round-off is relative to: the coordinates, and the way that a slip in speed has to grow */
    double blur;   /* the reference's uncertainty, and a foreign program's printed digits */
    double energy_size;
    /* The mean time, as a share of the run, that the error takes to reach its largest. An error that has merely
     * saturated comes later as dt shrinks, and one that belongs to a wrong limit does not. */
    double lag;
    bool has_jumps;  /* in the force, or at walls */
    bool remembers;  /* the method may work from its previous position, so that a rounding becomes a velocity */
    bool may_be_f32; /* a foreign program printed nothing that a float could not hold */
} measurement;

static inline bool has_blown_up(const measurement *run)
{
    return run->error > 100 * (run->extent + run->size);
}

/* Gathers a measurement from states at increasing times. */
typedef struct gauge {
    reference *truth;
    measurement result;
    double last_t, error_integral, top_speed;
    bool knows_velocity;
} gauge;

gauge sb_gauge_begin(reference *truth, double dt, bool knows_velocity);
sb_status sb_gauge_add(gauge *meter, double t, const sb_state *states);
measurement sb_gauge_end(const gauge *meter);

/* Stops as soon as the error passes `give_up_at`, which may be infinite, and then only `error` is meaningful. A method
 * that cannot finish is noted in the result; other failures are returned. */
sb_status sb_measure(reference *truth, const stepping *how, double dt, double give_up_at, measurement *result);

/* The error that rounding typically causes in such a run, with `blur` added. */
double sb_noise_floor(const measurement *run, sb_precision precision);

/* Likewise if every rounding pushes the same way, as it can under a constant force. */
double sb_noise_ceiling(const measurement *run, sb_precision precision);
