/* Runs an integrator at the steps that it takes to find its order. */
#pragma once

#include "analysis/order.h"

/* An integrator on one problem: a method of ours, or a foreign program. */
typedef struct subject {
    sb_status (*run)(const struct subject *self, double dt, measurement *result);
    reference *truth;
    stepping how;
    void *context;
    uint64_t most_steps; /* that the ladder may ask for */
} subject;

typedef struct ladder {
    measurement rungs[MAX_RUNGS]; /* from the largest dt to the smallest */
    size_t count;
    order_fit fit;
    order_fit velocity_fit; /* inconclusive where there are no velocities */
    double amplification;   /* as in a measurement; 0 until a verdict depends on it */
} ladder;

subject sb_method_subject(reference *truth, const stepping *how);

/* Halves dt from t_end/8 as far as the fit needs, and doubles it when too few errors clear round-off. */
sb_status sb_climb_ladder(const subject *tested, ladder *result);

/* Runs the given steps, of which there are at most MAX_RUNGS, and fits to those. */
sb_status sb_run_ladder(const subject *tested, const double *dts, size_t count, ladder *result);

/* The order that a method declares for this kind of force; 0 if it declares none. */
int sb_declared_order(const scene *posed, const stepping *how, double t_end);
