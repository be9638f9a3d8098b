/* All that a report measures, and the sentences that say what to see in it. */
#pragma once

#include "cli/report/adaptive_gain.h"
#include "cli/studies/cost.h"
#include "cli/studies/theory.h"

typedef struct report_contents {
    request *asked;
    order_studies methods; /* with their ladders */
    double dt;             /* of the trajectories */
    measurement *runs;     /* at that dt, for each method */
    sb_benchmark *timed;
    advice plan;
    work_diagram work;
    adaptive_gain gain;
    theories regions;
    figure region_plot;
    const linear_modes *modes; /* NULL if the problem cannot be linearised at its start */
} report_contents;

/* The request's reference must be open. */
report_contents measure_contents(request *asked);

const char *trajectory_caption(const report_contents *facts);
const char *convergence_caption(const report_contents *facts);
const char *energy_caption(const report_contents *facts);
const char *stability_caption(const report_contents *facts);
const char *cost_caption(const report_contents *facts);
const char *work_caption(const report_contents *facts);
