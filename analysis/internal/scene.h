/* A problem with the user's settings applied and checked: all that the true motion depends on. */
#pragma once

#include <stepbench/formula.h>

#include "analysis/internal/problem.h"
#include "analysis/internal/state.h"
#include "integrators/internal/model.h"

enum { MAX_SCENE_PARTICLES = 100000, MAX_BODIES = 20000 };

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
    const char *model_text;                /* for sb_model_problem; it must outlive the scene */
    const char *conditions[EVENT_ACTIONS]; /* NULL for none */
} scene_def;

typedef struct scene {
    const problem *problem;
    slot_names names;
    setup *particles;
    size_t count;
    bool is_cluster; /* its bodies come from a seed, and its first n are the cluster of n */
    slot_set varied; /* the slots that differ among the particles */
    slot_set unused; /* the user's parameters that no formula reads */
    sb_formula *formula;
    condition *conditions[EVENT_ACTIONS]; /* NULL for none */

    state_shape shape;
    const char *const *state_names; /* of each place in a state */
    /* Only for a model, whose start states do not fit in the slots. It then owns the formula. */
    sb_model *model;
    double *starts;
} scene;

typedef enum scene_fault {
    SCENE_BAD_SETTING,
    SCENE_UNKNOWN_NAME,    /* the problem does not have the culprit's name */
    SCENE_BAD_FORMULA,     /* `formula` says where and why */
    SCENE_BAD_CONDITION,   /* likewise, and its `axis` is the event_action */
    SCENE_BAD_MODEL,       /* `in_model` says where and why */
    SCENE_FORMULA_MISSING, /* the problem takes formulas, and none is given */
    SCENE_FORMULA_UNWANTED /* the reverse */
} scene_fault;

typedef struct scene_error {
    scene_fault cause;
    char message[240];         /* for a bad setting or an unknown name */
    const assignment *culprit; /* NULL if no one assignment is at fault */
    sb_formula_error formula;
    model_error in_model;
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

/* Of particle `index`, in an array of every particle's state. */
static inline double *state_in(const scene *world, const double *states, size_t index)
{
    return (double *)states + index * state_size(world->shape);
}

static inline double *start_state(const scene *world, size_t index)
{
    return world->starts ? state_in(world, world->starts, index) : &world->particles[index].value[SLOT_X];
}

/* Zeroed room for every particle's state. NULL when out of memory. */
static inline double *alloc_scene_states(const scene *world)
{
    return calloc(world->count, state_size(world->shape) * sizeof(double));
}

/* How many particles' worth of numbers the scene steps, which is about what a step costs. */
static inline size_t scene_weight(const scene *world)
{
    return world->count * ((state_size(world->shape) + STATE_ARRAYS - 1) / STATE_ARRAYS);
}

/* Walls bound the first positions, up to three. */
static inline size_t walled_axes(const scene *world)
{
    return smaller(3, position_count(world->shape));
}

/* Kinetic plus potential, of the group that starts at particle `first`; NaN if the problem has none. It is per unit
 * mass, unless the bodies have masses. */
double sb_scene_energy(const scene *world, size_t first, const sb_state *states);

/* An invariant is a quantity that the true motion should keep: a model's own, or the energy of a problem with a
 * potential. */
static inline size_t invariant_count(const scene *world)
{
    return world->model ? (size_t)world->model->invariants.result_count : has_energy(world->problem);
}

static inline const char *invariant_name(const scene *world, size_t index)
{
    return world->model ? world->model->invariant_names[index] : "energy";
}

/* Gives each invariant of the group that starts at particle `first`. `states` are every particle's. */
void sb_scene_invariants(const scene *world, size_t first, double t, const double *states,
                         double values[MAX_INVARIANTS]);
