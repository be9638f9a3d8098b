/* One method at work on a scene's particles. */
#pragma once

#include "analysis/scene.h"
#include "analysis/schedule.h"

/* All that decides a step besides the scene. */
typedef struct stepping {
    const sb_method *method;
    sb_precision precision;
    sb_isa isa;
    sb_math math;
    sb_mode mode;
    int threads; /* 0 counts as 1 */
    sb_impact impact;
    double snap;
} stepping;

/* Whether the method carries values that belong to one length of step, such as the previous position. */
static inline bool method_remembers(const sb_method *method)
{
    return method->carried > 0 && !(method->flags & SB_METHOD_CARRIES_FOR_ANY_H);
}

typedef struct simulation {
    sb_particles particles;
    void *parameters; /* an array for each parameter that varies */
    sb_stepper **steppers;
    size_t stepper_count; /* one, unless each particle has walls of its own */
} simulation;

/* The stepper's definition for particle `index`'s parameters and walls. */
sb_stepper_def sb_stepper_def_for(const scene *posed, size_t index, const stepping *how);

/* Points the force at arrays that give each particle its own value of the parameters that vary. Returns the block that
 * holds them, to free, or NULL when out of memory. */
void *sb_vary_force(const scene *posed, sb_precision precision, sb_force *force);

/* Puts the particles at their start. Fails as sb_stepper_create does, and then holds nothing. */
sb_status sb_simulation_create(const scene *posed, const stepping *how, simulation *made);

void sb_simulation_destroy(simulation *running);

/* Takes the particles from the end of `from` steps of the schedule to the end of `to`. */
sb_status sb_simulation_advance(simulation *running, const schedule *plan, uint64_t from, uint64_t to);

/* One step that is on no schedule. */
sb_status sb_simulation_step(simulation *running, double t, double h);

void sb_simulation_read(const simulation *running, sb_state *states);

/* Of the force so far, per particle. */
double sb_simulation_evaluations(const simulation *running);
