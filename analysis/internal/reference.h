/* A scene's true motion: from its closed form where there is one, and otherwise from GSL. */
#pragma once

#include "analysis/internal/scene.h"

typedef enum reference_kind { REFERENCE_AUTO, REFERENCE_ANALYTIC, REFERENCE_GSL } reference_kind;

typedef struct reference {
    const scene *world;
    reference_kind kind; /* never REFERENCE_AUTO */
    double t_end;
    double uncertainty; /* of a position, beyond round-off */
    sb_state *states;   /* of every particle, at the time last asked */

    double t;
    struct exact_path *paths;
    struct numerical *solver;
} reference;

/* Good from 0 to t_end. Returns SB_UNSUPPORTED if there is no closed form to ask for; SB_NO_REFERENCE if the motion
 * overflows, or GSL's runs disagree or have no end in sight; SB_ENDLESS_IMPACTS; or SB_NO_MEMORY. It then holds
 * nothing. */
sb_status sb_reference_create(const scene *world, reference_kind kind, double t_end, reference *made);

void sb_reference_destroy(reference *truth);

/* Fills in `states`. Times in order are cheap; going back starts again from 0. */
sb_status sb_reference_seek(reference *truth, double t);

/* How far the true motion moves when its start is changed by a relative `nudge`: infinite if the changed motion has no
 * reference. Returns SB_NO_MEMORY. */
sb_status sb_reference_sensitivity(reference *truth, double nudge, double *moved);
