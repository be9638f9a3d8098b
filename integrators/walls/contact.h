/* One group of particles that may have touched a wall: a single particle, or all of them under a coupled force.
 *
 * A state of the group is one array of doubles that hold values of the working precision: first the positions, as
 * [position * size + particle], then the velocities, then the method's carried values. */
#pragma once

#include "integrators/walls/walls.h"

/* What this step has learnt about a coordinate that rests on a wall. */
typedef enum hold {
    HOLD_WHILE_PRESSED,
    HOLD_RELEASED, /* the force has let go of it */
    HOLD_STUCK     /* it cannot get off the wall, whatever the force */
} hold;

typedef struct contact {
    integrator *method;
    evaluator *force;
    const sb_walls *walls;
    sb_precision precision;
    bool carries_for_any_h;
    size_t size;        /* particles */
    size_t arrays;      /* in a state */
    size_t coordinates; /* positions, times `size` */
    size_t values;      /* arrays, times `size` */
    bounds *bounds;     /* of each coordinate */

    sb_job job;    /* the group as the method sees it, in arrays of its own */
    double t;      /* of `from` */
    double *from;  /* where the rest of the step starts */
    double *to;    /* where it ends, as far as is known */
    double *trial; /* where the last trial step ended */
    void *working; /* the arrays of `job` */
    void *acceleration;
    void **force_arrays; /* the state in `working`, and then `acceleration` */
    bool *pinned;
    bool any_pinned;
    hold *holds;
    sb_status status;
    uint64_t contacts; /* so far */
    void *memory;      /* holds the arrays above */
} contact;

/* Returns false when out of memory. Free `memory` in the end. */
bool sb_contact_create(contact *group, const sb_walls *walls, const integrator_setup *setup, integrator *method);

/* Takes the method's own step of length s from `from`, with the pinned coordinates held, into `state`. */
void sb_contact_try(contact *group, double s, double *state);

/* Makes the carried values of `state` anew, for a step of length h from time t. */
void sb_contact_restart(contact *group, double *state, double t, double h);

/* Evaluates the force on `state`, as if there were no walls, for sb_contact_pressure. */
void sb_contact_feel(contact *group, const double *state, double t);

/* How hard that force presses a coordinate of `state` against the wall that it is on. */
double sb_contact_pressure(const contact *group, const double *state, size_t coordinate);

/* Pins the coordinates of `from` that rest on a wall and stay there. Returns whether there are any. */
bool sb_contact_pin(contact *group);

/* Puts the coordinates of `state` that have reached a wall on it, and turns their velocity if it points outward.
 * Returns whether that changed anything. */
bool sb_contact_bounce(contact *group, double *state);

/* The velocity after meeting a wall at `velocity`. */
double sb_contact_rebound(const contact *group, double velocity);

/* With `from` and the free step's `to` filled in, these leave the true end of the step in `to`. */
void sb_locate_impacts(contact *group, double h);
void sb_correct_after_step(contact *group, double h);
