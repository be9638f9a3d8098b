/* The inside of an sb_trial. The program fills in the scene itself, since it knows more problems than the library and
 * must explain each refusal. It measures through the public calls, and finds here what their results leave out. */
#pragma once

#include "analysis/internal/order.h"

struct sb_trial {
    scene world;
    double t_end;
    reference_kind wanted_reference;
    run_observer observer;
    progress_listener progress; /* of the reference */

    reference truth;      /* empty until sb_trial_open_reference */
    measurement last_run; /* of sb_trial_measure_error */
    ladder last_ladder;   /* of sb_trial_measure_order */

    char *names[SB_MAX_PARAMETERS]; /* copies of the names that the caller of sb_trial_create gave to parameters */
};

/* Fills in `truth`, unless that has been done. Fails as sb_reference_create does. */
sb_status sb_trial_open_reference(sb_trial *trial);

/* Frees what the trial holds, but not the trial itself. */
void sb_trial_close(sb_trial *trial);

/* The stepper checks the other members. */
bool sb_stepping_is_valid(const sb_stepping *how);

/* For the calls that take a def alone. It has no method if `def` is NULL. */
sb_stepping sb_stepping_of(const sb_trial_def *def);
