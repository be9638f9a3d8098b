/* A system of the user's own, read from the sections [model], [invariants] and [exact] of a text. docs/models.md
 * describes the language. */
#pragma once

#include "integrators/internal/condition.h"

enum {
    MAX_MODEL_VARIABLES = 5000,
    MAX_INVARIANTS = 16,
    MAX_NAME_LENGTH = 60,
    WALL_SETTINGS = 8 /* the least and then the greatest value of three positions, restitution, and rest_speed */
};

typedef enum setting_role {
    ROLE_PARAMETER,
    ROLE_START,     /* of the state's place `place` */
    ROLE_WALL,      /* number `place` of the WALL_SETTINGS */
    ROLE_OVERRIDDEN /* by the later setting `overridden_by` */
} setting_role;

/* A value that the user gives to a name. The caller fills in the first three members, and the reader the rest. */
typedef struct model_setting {
    const char *name;
    double value;
    bool varies;

    setting_role role;
    int place;
    size_t overridden_by;
    /* Among the force's parameters, or -1. Those that vary get a slot first. Once the slots have run out, `value`
     * goes into the graphs as a constant. */
    int slot;
    bool is_read; /* by some formula */
} model_setting;

typedef struct sb_model {
    sb_formula *force;
    /* Both take the state and the force's parameters. `exact` has no results unless the text gives it, and otherwise
     * gives the state at a time, and then the true value of each of the force's results. */
    program invariants, exact;

    const char **state_names; /* the positions come first, and x, y and z first among them, for the walls */
    const char *invariant_names[MAX_INVARIANTS];
    const char *parameter_names[SB_MAX_PARAMETERS]; /* NULL for a free slot */
    const char *wall_names[WALL_SETTINGS];          /* NULL for a wall that the model cannot have */
    model_setting *settings;
    size_t setting_count;

    const char *text;    /* the caller's */
    size_t *state_lines; /* where each name of the state is defined */
    size_t invariant_lines[MAX_INVARIANTS];
    size_t exact_line;   /* the first of [exact] */
    char *names;         /* holds the text of the names above */
    double *node_values; /* for sb_model_evaluate */
} sb_model;

typedef struct model_error {
    const char *message; /* static */
    /* The offending word, in bytes from the start of the text; its length is 0 where something is missing. */
    size_t line, offset, length;
    const model_setting *setting; /* if not NULL, this one of the caller's is at fault instead */
    bool is_unknown_name;
} model_error;

/* Other sections are skipped. The text and the settings' names must outlive the model. Time and memory are linear in
 * their sizes. Returns SB_INVALID, with `error` filled in, or SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_model_create(const char *text, const model_setting *settings, size_t setting_count,
                                      sb_model **made, model_error *error);

/* Conditions are read with their model, since they may use its helpers and invariants, and settings that it does not.
 */
typedef struct model_conditions {
    const char *text[EVENT_ACTIONS]; /* NULL for none */
    condition *made[EVENT_ACTIONS];  /* the caller's to destroy, even after a failure */
    sb_formula_error error;          /* has a message if one of them is at fault; `axis` says which */
} model_conditions;

SB_INTERNAL sb_status sb_model_create_with(const char *text, const model_setting *settings, size_t setting_count,
                                           model_conditions *conditions, sb_model **made, model_error *error);

/* Accepts NULL. */
SB_INTERNAL void sb_model_destroy(sb_model *system);

/* Runs one of the model's programs, or its force's, for one particle in f64. A model serves one thread at a time. */
SB_INTERNAL void sb_model_evaluate(const sb_model *system, const program *code, double t, const double *state,
                                   const double *parameters, double *results);
