/* One particle's step in f64, with the numbers of every line of its method, as a student would work it by hand. */
#pragma once

#include "integrators/internal/rules.h"

typedef enum part_role {
    PART_CARRIED, /* a name, with what the last step left in it */
    PART_DAMPING, /* c, if the method reads it */
    /* Lines of [set], of [start] and of [step]. */
    PART_CONSTANT,
    PART_START,
    PART_STEP,
    /* An f(...) or b(...). It comes before the line that holds it. */
    PART_FORCE,
    /* A piece of the line or the force call before it: a name, a force call or a dot(...), or one of the force's three
     * arguments. */
    PART_OPERAND
} part_role;

typedef struct worked_part {
    double value[3];    /* a scalar has the same in all three */
    int offset, length; /* in the text */
    part_role role;
    int is_needed; /* 0 if the result does not depend on it, so that a stepper does not compute it */
    int place;     /* of its node in its section's graph */
} worked_part;

typedef struct worked_step {
    sb_state after;
    char *text; /* the method's equations; an explicit tableau is written out as a [step] */
    worked_part *parts;
    size_t count;
} worked_step;

typedef struct step_inputs {
    double t, h;
    sb_state state;
    const double *carried; /* in the order of sb_stepper_carried; NULL to run [start] */
    /* The damping has one result, and the other terms three. */
    void (*evaluate)(void *force, force_term term, double t, sb_state at, double *result);
    void *force;
} step_inputs;

/* `rule` is the method's own. The bits are those of a strict stepper without walls. Returns SB_UNSUPPORTED unless the
 * rule is explicit, or SB_NO_MEMORY. Free `made` either way. */
sb_status sb_work_step(const sb_method *method, const method_rule *rule, const step_inputs *inputs, worked_step *made);

void sb_worked_step_free(worked_step *worked);
