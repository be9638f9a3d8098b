/* What a log says about one particle, and how exactly. */
#pragma once

#include "analysis/log/log.h"
#include "analysis/scene.h"

/* x y z vx vy vz, in the order of the log's columns and of the slots. */
enum { COMPONENTS = 6 };

typedef struct evidence {
    const sb_log *log;
    const scene *posed; /* starts at the first row */
    double snap;
    size_t finite_rows; /* before the first that has overflowed */
    bool may_be_f32;    /* each number could be a float's, as printed */
    bool walled;
} evidence;

/* Moves the scene's only particle to the first row. Returns the slot of a wall that the row is beyond, or -1. */
int sb_start_at_first_row(const sb_log *log, scene *posed);

evidence sb_weigh_evidence(const sb_log *log, const scene *posed, double snap);

/* How far a logged component may be from what the program held. */
double sb_evidence_rounding(const evidence *seen, int k, size_t row);

bool sb_column_may_be_f32(const sb_log *log, log_column column, size_t rows);

/* Whether the numbers have digits enough to show that they are floats, and not merely that they could be. */
bool sb_digits_show_f32(const evidence *seen);

/* Between a state and a row, over the position components that the log has. Infinite if either is not finite. */
double sb_distance_to_row(const evidence *seen, const sb_state *state, size_t row);

/* Likewise between two states. */
double sb_logged_distance(const evidence *seen, const sb_state *one, const sb_state *other);

/* NULL for a component that the log lacks. */
static inline const double *logged(const evidence *seen, int k)
{
    return seen->log->value[LOG_X + k];
}

static inline double *component_of(sb_state *state, int k)
{
    return k < 3 ? &state->x[k] : &state->v[k - 3];
}

static inline double value_of(const sb_state *state, int k)
{
    return k < 3 ? state->x[k] : state->v[k - 3];
}

/* Negative beyond a wall, and infinite on an axis that has none. */
static inline double gap_to_wall(const evidence *seen, int axis, double x)
{
    const double *p = seen->posed->particles->value;
    return fmin(x - p[SLOT_XMIN + axis], p[SLOT_XMAX + axis] - x);
}
