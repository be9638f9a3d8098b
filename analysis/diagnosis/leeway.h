/* How far a faithful program may get from our run of its method.
 *
 * Its start and its times are known only as printed, and it rounds in another order. The motion may damp these doubts
 * or amplify them, so each is measured: by a run that is disturbed by that much, beside one that is not. */
#pragma once

#include "analysis/diagnosis/replay.h"

enum { MOST_DOUBTS = COMPONENTS + 4 };

typedef enum doubt_kind {
    DOUBT_START,     /* one component of the first row */
    DOUBT_CLOCK,     /* the time that the force is given */
    DOUBT_ROUND_OFF, /* in the position or the velocity, the same way at every step */
    DOUBT_JITTER     /* of uneven times */
} doubt_kind;

typedef struct doubt {
    doubt_kind kind;
    int component;
    double size;
    replay runs[2]; /* disturbed one way and, where a wall or a jump may tell them apart, the other */
    int run_count;
    double lead;                /* of a jittered run's clock */
    double largest[COMPONENTS]; /* effect so far */
} doubt;

typedef struct leeway {
    const evidence *seen;
    replay plain;
    doubt doubts[MOST_DOUBTS];
    int doubt_count;
    uint64_t random;
    double allowed[COMPONENTS]; /* up to the row reached; it never shrinks */
} leeway;

enum { LEEWAY_STAGES = 512 };

/* Methods that have kept to a log for long amplify errors alike, and so can use one leeway. Start from zero. */
typedef struct shared_leeway {
    leeway room;
    size_t stages; /* reached so far; each covers an equal part of the log */
    double allowed[LEEWAY_STAGES][COMPONENTS];
} shared_leeway;

/* How far another order of operations may push the state at every step, as a share of its size. */
double sb_drift_per_step(const stepping *how);

/* `drifts` allows for round-off that builds up. Holds nothing after a failure. */
sb_status sb_leeway_create(const evidence *seen, const theory *tried, bool drifts, leeway *made);

/* Leaves it zero, and accepts one that is. */
void sb_leeway_destroy(leeway *room);

/* Brings `allowed` up to a row. */
void sb_leeway_reach(leeway *room, size_t row);

/* What is allowed up to `*row`, which moves on to the end of its stage. `room` must have been created. */
const double *sb_shared_leeway_at(shared_leeway *shared, size_t *row);
