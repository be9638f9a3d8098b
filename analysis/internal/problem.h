/* A kind of motion: its force, its default settings, and what is known about its solution. */
#pragma once

#include "analysis/internal/setup.h"

enum { MAX_DEFAULTS = 12 };

typedef struct problem_default {
    const char *name;
    double value;
} problem_default;

typedef struct problem {
    const char *name;
    const char *summary;
    const char *acceleration;
    const char *start;     /* how the start state comes about, where the defaults do not say; or NULL */
    const char *reference; /* where the true motion comes from */
    double t_end;

    /* The names that it takes besides the start state and the walls, separated by spaces. */
    const char *parameters;
    problem_default defaults[MAX_DEFAULTS];
    /* For n-body and a plug-in's force: the names of its parameters in order, up to a NULL. Their defaults are in
     * `force`. */
    const char *const *own_names;
    bool takes_formulas;

    sb_force force;
    const char *force_name; /* of the file in integrators/forces that gives `force` its formula; or NULL */
    size_t bodies;          /* 0 for any number of independent particles */
    bool is_projectile;     /* flies under gravity g, and so has an apex */
    bool damped_by_c;       /* the force depends on the velocity only through c */
    bool opens;             /* the force jumps at t_open */

    /* All optional. `complete` derives the rest of the setup of particle `index`, or says why it cannot. */
    const char *(*complete)(setup *particle, size_t index);
    /* Per unit mass, of one particle. */
    double (*potential)(const struct problem *self, const double *parameters, const sb_state *states);
    const struct closed_form *closed_form;

    /* For bodies that act on each other. */
    size_t cluster_size; /* how many there are if nothing is varied, and SLOT_BODIES is not given; or 0 */
    const char *(*check)(const setup *bodies, size_t count); /* says what is wrong with them together, or NULL */
    double (*total_energy)(const setup *bodies, size_t count, const sb_state *states);
} problem;

/* Nothing is then known of its force. */
static inline bool is_from_plugin(const problem *kind)
{
    return kind->own_names && kind->force.kind == SB_FORCE_CALLBACK;
}

static inline bool has_energy(const problem *kind)
{
    return kind->potential || kind->total_energy;
}

extern const problem sb_drop_problem, sb_cannon_problem, sb_drag_problem, sb_golf_problem, sb_spring_problem,
    sb_orbit_problem, sb_skydiver_problem, sb_bounce_problem, sb_billiards_problem, sb_pendulum_problem,
    sb_cyclotron_problem, sb_arenstorf_problem, sb_figure_eight_problem, sb_custom_problem, sb_n_body_problem;

/* Stands for any model. It is not in the catalogue, because a scenario file brings the equations. */
extern const problem sb_model_problem;

/* NULL past the last one. */
const problem *sb_problem_at(size_t index);

/* NULL if there is none. */
const problem *sb_problem_find(const char *name);

/* A problem's name for each slot; NULL for a slot that it does not have. */
typedef struct slot_names {
    const char *of[SLOTS];
} slot_names;

/* The slots that the problem has before any formula adds to them. */
slot_names sb_names_of(const problem *kind);

/* -1 if no slot has the name. */
int sb_slot_named(const slot_names *names, const char *name);

setup sb_default_setup(const problem *kind);
