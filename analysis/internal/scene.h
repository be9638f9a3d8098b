/* A problem with the user's settings applied and checked: all that the true motion depends on. */
#pragma once

#include <stepbench/formula.h>

#include "analysis/internal/problem.h"

enum { MAX_SCENE_PARTICLES = 100000 };

/* The names that a formula has besides the state, and that no parameter may take. */
#define RESERVED_NAMES "t r speed pi"

typedef struct assignment {
    const char *name;
    const double *values;
    size_t count;
    bool varies; /* gives each particle its own value */
    int rank;    /* a higher one overrides a lower, as the command line does a file */
} assignment;

typedef struct scene_def {
    const problem *problem;
    const assignment *assignments; /* in order of rank; their names must outlive the scene */
    size_t assignment_count;
    const char *formulas[3];
} scene_def;

typedef struct scene {
    const problem *problem;
    slot_names names;
    setup *particles;
    size_t count;
    slot_set varied; /* the slots that differ among the particles */
    slot_set unused; /* the user's parameters that no formula reads */
    sb_formula *formula;
} scene;

typedef enum scene_fault {
    SCENE_BAD_SETTING,
    SCENE_UNKNOWN_NAME,    /* the problem does not have the culprit's name */
    SCENE_BAD_FORMULA,     /* `formula` says where and why */
    SCENE_FORMULA_MISSING, /* the problem takes formulas, and none is given */
    SCENE_FORMULA_UNWANTED /* the reverse */
} scene_fault;

typedef struct scene_error {
    scene_fault cause;
    char message[240];         /* for a bad setting or an unknown name */
    const assignment *culprit; /* NULL if no one assignment is at fault */
    sb_formula_error formula;
} scene_error;

/* Returns SB_INVALID, with `error` filled in, or SB_NO_MEMORY. Even then `names` is filled in, and nothing is held. */
sb_status sb_scene_create(const scene_def *def, scene *made, scene_error *error);

void sb_scene_destroy(scene *world);

/* The force with particle `index`'s parameters as its shared ones. */
sb_force sb_scene_force(const scene *world, size_t index);

bool sb_scene_depends_on_velocity(const scene *world);

/* Particles that move as one system: all of them under a coupled force, and otherwise one. */
static inline size_t group_size(const scene *world)
{
    return world->problem->force.coupled ? world->count : 1;
}

static inline bool walls_vary(const scene *world)
{
    return (world->varied & SLOT_RANGE(SLOT_XMIN, SLOT_REST_SPEED)) != 0;
}

/* Kinetic plus potential, per unit mass, of the group that starts at particle `first`; NaN if there is no potential. */
double sb_scene_energy(const scene *world, size_t first, const sb_state *states);
