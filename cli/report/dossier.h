/* All that a report measures, and the sentences that say what to see in it. */
#pragma once

#include "cli/studies/advice.h"
#include "cli/studies/convergence.h"
#include "cli/studies/timing.h"

typedef struct dossier {
    request *asked;
    contestants methods; /* with their ladders */
    double dt;           /* of the trajectories */
    measurement *runs;   /* at that dt, for each method */
    candidates timed;
    advice plan;
} dossier;

/* The request's reference must be open. */
dossier compile_dossier(request *asked);

const char *trajectory_caption(const dossier *facts);
const char *convergence_caption(const dossier *facts);
const char *energy_caption(const dossier *facts);
const char *cost_caption(const dossier *facts);
const char *work_caption(const dossier *facts);
