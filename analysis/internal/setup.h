/* Everything that can be set for one particle, as numbered slots. */
#pragma once

#include <math.h>

#include <stepbench/stepper.h>

/* The slots below SB_MAX_PARAMETERS are the force's parameters. */
enum {
    SLOT_C_OPEN = SB_MU + 1,
    SLOT_T_OPEN,
    SLOT_BZ,
    SLOT_BODIES = SB_BODY_SOFTENING + 1, /* of n-body: the size of its cluster, or 0 if its bodies are listed */

    SLOT_X = SB_MAX_PARAMETERS,
    SLOT_Y,
    SLOT_Z,
    SLOT_VX,
    SLOT_VY,
    SLOT_VZ,

    SLOT_XMIN,
    SLOT_YMIN,
    SLOT_ZMIN,
    SLOT_XMAX,
    SLOT_YMAX,
    SLOT_ZMAX,
    SLOT_RESTITUTION,
    SLOT_REST_SPEED,

    /* These only stand for values of other slots. */
    SLOT_FRICTION,
    SLOT_SPEED,
    SLOT_ANGLE,
    SLOT_AIM_X,
    SLOT_AIM_Y,
    SLOT_ECC,
    SLOTS
};

static const double PI = 3.14159265358979323846;

typedef uint64_t slot_set;
#define SLOT_BIT(slot) ((slot_set)1 << (slot))
#define SLOT_RANGE(first, last) (SLOT_BIT((last) + 1) - SLOT_BIT(first))

typedef struct setup {
    double value[SLOTS];
    slot_set given; /* by the user */
} setup;

static inline bool is_given(const setup *particle, int slot)
{
    return (particle->given & SLOT_BIT(slot)) != 0;
}

/* A value that the user gave stands. */
static inline void derive(setup *particle, int slot, double value)
{
    if (!is_given(particle, slot))
        particle->value[slot] = value;
}

static inline sb_state start_of(const setup *particle)
{
    const double *p = particle->value;
    return (sb_state){{p[SLOT_X], p[SLOT_Y], p[SLOT_Z]}, {p[SLOT_VX], p[SLOT_VY], p[SLOT_VZ]}};
}

static inline sb_walls walls_of(const setup *particle, sb_impact impact)
{
    const double *p = particle->value;
    return (sb_walls){{p[SLOT_XMIN], p[SLOT_YMIN], p[SLOT_ZMIN]},
                      {p[SLOT_XMAX], p[SLOT_YMAX], p[SLOT_ZMAX]},
                      p[SLOT_RESTITUTION],
                      p[SLOT_REST_SPEED],
                      impact};
}

static inline bool has_walls(const setup *particle)
{
    for (int slot = SLOT_XMIN; slot <= SLOT_ZMAX; slot++)
        if (isfinite(particle->value[slot]))
            return true;
    return false;
}
