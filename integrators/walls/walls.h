/* Walls, for any method. A tile takes its step with the resting coordinates held (tile.h). The particles that may have
 * met or left a wall are then gathered (contact.h), to work out together what really happened to each. */
#pragma once

#include "integrators/internal/arrays.h"
#include "integrators/internal/integrator.h"

/* One thread's work between walls. */
typedef struct wall_solver wall_solver;

/* Checks the walls, and rounds them inward, so that a particle on one is never beyond it. Returns SB_INVALID. */
sb_status sb_round_walls(const sb_walls *walls, sb_precision precision, sb_walls *rounded);

/* What it is given must outlast it. NULL when out of memory. */
wall_solver *sb_wall_solver_create(const sb_walls *walls, const integrator_setup *setup, integrator *method);

/* Accepts NULL. */
void sb_wall_solver_destroy(wall_solver *solver);

/* The first steps a job of at most WALL_TILE particles, unless they are coupled. It may leave some of them unfinished,
 * to be joined by those of further jobs that take the same step in the same arrays. The second finishes them all, and
 * takes any of those jobs. Call it after a failure too. */
sb_status sb_begin_step_between_walls(wall_solver *solver, sb_job *job);
sb_status sb_finish_step_between_walls(wall_solver *solver, const sb_job *job);

/* For adaptive steps, which take one group of particles up to its next impact or release. The job holds that group, and
 * the solver was created for no more.
 *
 * The first call bounces what is leaving through a wall, and returns whether there was any. It sets `held` as for a
 * job. The caller then takes a step of `*length`. If something happens within it, the second call moves the state to
 * just after that, and shortens `*length`. The third is for when another group takes this one's place. */
bool sb_begin_contact_step(wall_solver *solver, const sb_job *job, const bool **held);
sb_status sb_end_contact_step(wall_solver *solver, const sb_job *job, double *length, bool *is_cut);
void sb_forget_contacts(wall_solver *solver);

uint64_t sb_count_contacts(const wall_solver *solver);

void sb_snap_positions(const sb_job *job, const evaluator *force, sb_isa isa, double quantum, const sb_walls *walls);

/* The walls of one position. Walls bound the first three. */
typedef struct bounds {
    double min, max;
} bounds;

static inline bounds bounds_of(const sb_walls *walls, size_t position)
{
    return position < 3 ? (bounds){walls->min[position], walls->max[position]} : (bounds){-HUGE_VAL, HUGE_VAL};
}

static inline bool has_wall(bounds between)
{
    return between.min > -HUGE_VAL || between.max < HUGE_VAL;
}

/* Runs the next statement with `index` at each bit that is set, from the lowest. `bits` is read once. The inner loop
 * only declares `index`, so `break` cannot end this. */
#define FOR_EACH_BIT(index, bits)                                                        \
    for (uint64_t index##_left = (bits); index##_left; index##_left &= index##_left - 1) \
        for (size_t index = (size_t)__builtin_ctzll(index##_left), index##_once = 1; index##_once; index##_once = 0)
