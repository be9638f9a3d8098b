/* One method, stepping from row to row of a log. */
#pragma once

#include "analysis/diagnosis/evidence.h"
#include "analysis/diagnosis/timeline.h"
#include "analysis/simulation.h"

/* A way in which the log may have been made. */
typedef struct theory {
    stepping how;
    timeline times;
    int substeps; /* to a row; 0 counts as 1 */
} theory;

typedef struct replay {
    theory tried;
    simulation running;
    size_t row;
    double t; /* as the force sees it */
    sb_state state;
    bool stopped; /* the method could not take a step; the state is then NaN */
} replay;

/* At the first row. Fails as sb_simulation_create does, and then holds nothing. */
sb_status sb_replay_create(const evidence *seen, const theory *tried, replay *made);

void sb_replay_destroy(replay *run);

/* Goes on from another state, as if it were that row's. */
void sb_replay_place(replay *run, size_t row, sb_state state);

/* On to the next row, by a step that is longer than the timeline's by `extra`. */
void sb_replay_step(replay *run, double extra);
