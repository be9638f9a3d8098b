/* Particles that may have touched a wall, gathered so that they take their trial steps together. Each has a lane. Under
 * a coupled force there is one lane, which holds them all.
 *
 * A state is one array of doubles that hold values of the working precision. It has a row for each of a lane's values,
 * and a column for each lane. The first rows are the positions, as [position * size + particle]. Then come the
 * velocities, and the method's carried values. */
#pragma once

#include "integrators/runtime/isa.h"
#include "integrators/walls/walls.h"

/* A bit for each lane. */
typedef uint64_t lane_set;
enum { MOST_LANES = 64 };

/* What this step has learnt about a coordinate that rests on a wall. */
typedef enum hold {
    HOLD_WHILE_PRESSED,
    HOLD_RELEASED, /* the force has let go of it */
    HOLD_STUCK     /* it cannot get off the wall, whatever the force */
} hold;

/* How far a lane has come in its step. */
typedef struct progress {
    size_t particle; /* its first, as in a job */
    double done;
    double last_flight; /* the length up to the latest event, from the one before */
    int events;
} progress;

typedef struct contact {
    integrator *method;
    evaluator *force;
    const sb_walls *walls;
    sb_precision precision;
    bool carries_for_any_h;
    bool solves;           /* the method is implicit, so a lane that only fills a register could make it fail */
    size_t size;           /* particles in a lane */
    size_t arrays;         /* of a job */
    size_t rows;           /* arrays, times `size` */
    size_t coordinates;    /* positions, times `size` */
    size_t walled;         /* how many of those come before the last that has a wall */
    bounds *bounds;        /* of each of those */
    size_t width;          /* columns */
    size_t register_lanes; /* of the ISA */
    size_t count;          /* lanes in use, which are the first */

    progress progress[MOST_LANES];
    double t[MOST_LANES];      /* of `from` */
    double length[MOST_LANES]; /* of the step from `from` to `to` */
    double trial_length[MOST_LANES];
    double *from;     /* where the rest of the step starts */
    double *to;       /* where it ends, as far as is known */
    double *trial;    /* where the last trial step ended */
    double *pressure; /* for each walled coordinate and lane */
    hold *holds;      /* likewise */
    lane_set *pinned; /* for each walled coordinate */
    lane_set any_pinned;

    /* The lanes as the method sees them, in the working precision. */
    sb_job job;
    void **job_arrays;
    void *working;               /* a state, and then the accelerations; in f64 the method works in `trial` instead */
    void **force_arrays;         /* in `working` */
    bool *held;                  /* says the same as `pinned` */
    double wanted_h[MOST_LANES]; /* 0 in the lanes that an implicit method is to pass over */
    float t_each[MOST_LANES], h_each[MOST_LANES]; /* only in f32 */
    uint32_t varying;                             /* a bit for each parameter that differs between particles */
    void *each[SB_MAX_PARAMETERS];                /* their values in each lane */

    sb_status status;
    uint64_t contacts; /* so far */
    void *memory;      /* holds the arrays above */
} contact;

static inline lane_set only(size_t lane)
{
    return (lane_set)1 << lane;
}

static inline lane_set lanes_in_use(const contact *all)
{
    return all->count == MOST_LANES ? UINT64_MAX : only(all->count) - 1;
}

static inline size_t count_lanes(lane_set lanes)
{
    return (size_t)__builtin_popcountll(lanes);
}

/* The rows of a coordinate's position and velocity in a state. */
static inline double *positions_in(const contact *all, double *state, size_t coordinate)
{
    return state + coordinate * all->width;
}

static inline double *velocities_in(const contact *all, double *state, size_t coordinate)
{
    return state + (all->coordinates + coordinate) * all->width;
}

/* Returns false when out of memory. Free `memory` in the end. */
bool sb_contact_create(contact *all, const sb_walls *walls, const integrator_setup *setup, integrator *method);

/* Opens the next lane for a step from time t, and returns it. The caller fills in its `from` and `to`. */
size_t sb_contact_add(contact *all, size_t particle, double t);

/* Closes these lanes, and moves the last into their places. Of the states, only `from` moves. */
void sb_contact_remove(contact *all, lane_set lanes);

/* Takes the method's own step from `from` into `trial`, with the pinned coordinates held. `s` has a length for each
 * lane. Here and below, such an array has MOST_LANES numbers, and those of other lanes must be set too. */
void sb_contact_try(contact *all, lane_set lanes, const double *s);

/* Copies these lanes of a state into another. That may exchange the two pointers, and spoils those lanes of `source`
 * and all the others too. */
void sb_contact_move(const contact *all, lane_set lanes, double **source, double **target);

/* Copies one lane. */
void sb_contact_copy(const contact *all, size_t lane, const double *source, double *target);

/* Makes the carried values of `from` or `to` anew, for steps of lengths h from times t. Spoils `trial`. */
void sb_contact_restart(contact *all, lane_set lanes, double **state, const double *t, const double *h);

/* Sets `pressure` to how hard the force presses each coordinate against the wall that it is on. The force is that on
 * `state`, at s after `from`. */
void sb_contact_feel(contact *all, lane_set lanes, const double *state, const double *s);

/* Pins the coordinates of `from` that rest on a wall and stay there. Returns the lanes that have any. */
lane_set sb_contact_pin(contact *all);

/* Puts the coordinates of `state` that have reached a wall on it, and turns their velocity if it points outward.
 * Returns the lanes in which that changed anything. */
lane_set sb_contact_bounce(contact *all, lane_set lanes, double *state);

/* The velocity after meeting a wall at `velocity`. */
static inline double rebound_from(const contact *all, double velocity)
{
    const double rebound = real_round(all->precision, -all->walls->restitution * velocity);
    return fabs(rebound) < all->walls->rest_speed || rebound == 0 ? 0 : rebound;
}

/* These work on a step of length h from time `start`. A new lane has that step in `to`, as far as it is true without an
 * impact or a release. They return the lanes whose true end is now in `to`; the rest need another call. */
lane_set sb_locate_next_impacts(contact *all, double start, double h);
lane_set sb_correct_after_step(contact *all, double start, double h);

/* Does what sb_correct_after_step would for these particles of a tile, without gathering them. The method must have no
 * `start`. */
void sb_correct_in_place(contact *all, const sb_job *job, const tile_set *particles);

/* Makes the carried values of `to` anew, for the step after that one. */
void sb_contact_restart_at_end(contact *all, lane_set lanes, double start, double h);
