/* One method at work on a scene's particles. */
#pragma once

#include "analysis/internal/scene.h"
#include "analysis/internal/schedule.h"
#include "integrators/internal/event_watch.h"

/* Whether the method carries values that belong to one length of step, such as the previous position. */
static inline bool method_remembers(const sb_method *method)
{
    return method->carried > 0 && !(method->flags & SB_METHOD_CARRIES_FOR_ANY_H);
}

typedef struct simulation {
    state_arrays particles;
    void *parameters; /* an array for each parameter that varies */
    sb_stepper **steppers;
    size_t stepper_count;        /* one, unless each particle has walls of its own */
    bool remembers;              /* as method_remembers says */
    const sb_compiler *compiler; /* NULL once it has been used */
    double interpreted_ns;       /* an estimate, for one step of one stepper */

    struct watched_run *watched; /* NULL unless the scene has a condition */
    event_listener listener;     /* the caller may set this, to hear of the events of EVENT_AT */
    const double *stop_times;    /* for each particle, and infinite while it runs; NULL without a condition */
    size_t stopped;              /* particles */
    uint64_t steps;              /* of the schedule, that were taken before the last of them stopped */
} simulation;

static inline bool is_adaptive(const sb_stepping *how)
{
    return how->rtol != 0;
}

/* Whether it is quicker to compile the method than to interpret that many steps of that many particles. */
bool sb_compiling_pays(const sb_stepper_def *def, size_t particles, double steps);

/* The one place where a run's settings become a stepper's. */
sb_stepper_def sb_stepper_def_of(const sb_stepping *how, const sb_force *force, sb_walls walls);

/* The stepper's definition for particle `index`'s parameters and walls. */
sb_stepper_def sb_stepper_def_for(const scene *world, size_t index, const sb_stepping *how);

/* Points the force at arrays that give each particle its own value of the parameters that vary. Returns the block that
 * holds them, to free, or NULL when out of memory. */
void *sb_vary_force(const scene *world, sb_precision precision, sb_force *force);

/* Puts the particles at their start. Fails as sb_stepper_create does, and then holds nothing. */
sb_status sb_simulation_create(const scene *world, const sb_stepping *how, simulation *made);

void sb_simulation_destroy(simulation *running);

/* Takes the particles from the end of `from` steps of the schedule to the end of `to`, or to their stops. */
sb_status sb_simulation_advance(simulation *running, const schedule *plan, uint64_t from, uint64_t to);

/* For a scene with a condition: the states of the group that starts at particle `first` after the latest step, had its
 * length been s. */
sb_status sb_simulation_retake(simulation *running, size_t first, double s, double *states);

/* One step that is on no schedule, and that looks for no events. */
sb_status sb_simulation_step(simulation *running, double t, double h);

/* Gives every particle's state. */
void sb_simulation_read(const simulation *running, double *states);

/* Of the force so far, per particle. */
double sb_simulation_evaluations(const simulation *running);

/* The registry opens with the five that are compared by default. */
enum { CORE_METHODS = 5 };

/* NULL past the last one. */
const sb_method *sb_catalogue_method_at(size_t index);

/* Whether a method can step a scene's system. */
typedef enum method_fit {
    METHOD_FITS,
    METHOD_NEEDS_VELOCITIES, /* and some variable is of first order */
    METHOD_NEEDS_THREE_AXES  /* as a plug-in does, and there are more variables */
} method_fit;

/* Returns SB_NO_MEMORY. */
sb_status sb_method_fit(const sb_method *method, state_shape shape, method_fit *fit);
