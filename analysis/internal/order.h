/* Finds an integrator's order from a ladder: a series of runs at ever shorter steps, each of which is a rung. If the
 * error is C dt^p, the rungs lie on a line of slope p in a plot of log error on log dt. Every test that is made of them
 * is a ratio, so units do not matter. */
#pragma once

#include "analysis/internal/measurement.h"

enum { MAX_RUNGS = 64 };

/* Why a verdict is SB_INCONCLUSIVE. */
typedef enum inconclusive_cause {
    CAUSE_UNSETTLED,  /* the slope is still changing at the shortest step */
    CAUSE_UNRESOLVED, /* the shortest step is too long for the motion */
    CAUSE_ROUND_OFF,  /* the error meets the noise before its slope settles */
    CAUSE_FEW_STEPS,  /* the chosen steps are too few */
    CAUSE_LONG_STEPS, /* the chosen steps show something that shorter ones do not */
    CAUSE_NO_REFERENCE
} inconclusive_cause;

typedef struct order_fit {
    sb_verdict verdict;
    inconclusive_cause cause;
    double order;       /* NaN unless it converges */
    double slope;       /* of the best line, even if it cannot be trusted as the order; NaN if there is none */
    size_t first, last; /* the rungs that the order was fitted to */
    bool settled;       /* finer steps would not change the answer */
    bool scattered;     /* the errors only scatter about the line */
    size_t usable;      /* the rungs that come before round-off takes over */
    bool at_floor;      /* the finest rungs show only round-off */
} order_fit;

/* `rungs` go from the largest dt to the smallest. */
order_fit sb_fit_order(const measurement *rungs, size_t count, sb_precision precision);

/* Takes a fit's verdict back, and keeps its slope. */
void sb_withhold_verdict(order_fit *fit, inconclusive_cause cause);

/* Whether rounding, or the reference's uncertainty, could explain the run's error. */
bool sb_could_be_round_off(const measurement *run, sb_precision precision);

/* Of log error on log dt. */
double sb_slope_between(const measurement *coarse, const measurement *fine);

/* Is told of each run of a ladder before it starts, to show progress. */
typedef struct run_observer {
    void (*before_run)(void *self, double dt); /* may be NULL */
    void *self;
} run_observer;

/* An integrator on one problem: a method of ours, or a foreign program. */
typedef struct tested_integrator {
    sb_status (*run)(const struct tested_integrator *self, double dt, measurement *result);
    reference *truth;
    sb_stepping how;
    void *context;
    uint64_t most_steps; /* that the ladder may ask for */
    run_observer observer;
} tested_integrator;

typedef struct ladder {
    measurement rungs[MAX_RUNGS]; /* from the largest dt to the smallest */
    size_t count;
    order_fit fit;
    order_fit velocity_fit; /* inconclusive where there are no velocities */
    double amplification;   /* as in a measurement; 0 until a verdict depends on it */
} ladder;

tested_integrator sb_method_integrator(reference *truth, const sb_stepping *how);

/* Runs the given steps, of which there are at most MAX_RUNGS, and fits to those. If there are none, it halves dt from
 * t_end/8 as far as the fit needs, and doubles it when too few errors clear round-off. */
sb_status sb_measure_ladder(const tested_integrator *tested, const double *dts, size_t count, ladder *result);

/* The order that a method declares for this kind of force; 0 if it declares none. */
int sb_declared_order(const scene *world, const sb_stepping *how, double t_end);
