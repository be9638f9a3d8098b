/* Takes a stepper's steps, and looks for events in each. All particles take the step together, and a SIMD pass clears
 * most of them. The rest repeat the method's own step with other lengths, so an event is as accurate as the method. */
#pragma once

#include <stepbench/stepper.h>

#include "integrators/internal/condition.h"

typedef struct event_listener {
    /* `states` are those of the particle's group, as for sb_sample_group. */
    void (*hear)(void *self, size_t particle, double t, const double *states);
    void *self;
} event_listener;

typedef struct event_watch_def {
    const condition *stop; /* ends a particle's run, and those of any that are coupled to it; may be NULL */
    const condition *at;   /* is only told to the listener; may be NULL */
    const sb_force *force; /* the stepper's, with its parameters in f64 */
} event_watch_def;

typedef struct event_watch event_watch;

/* What it is given must outlast it. From now on only the watch may step the stepper. Returns SB_NO_MEMORY. */
SB_INTERNAL sb_status sb_watch_create(sb_stepper *stepper, const event_watch_def *def, event_watch **made);

/* Accepts NULL. */
SB_INTERNAL void sb_watch_destroy(event_watch *watch);

/* Like sb_stepper_step_frame. `end` is t + h, as the caller's clock rounds it. A particle that stops stays at its
 * event. */
SB_INTERNAL sb_status sb_watch_step(event_watch *watch, double t, double h, double end, event_listener listener);

/* Gives the states of a particle's group after the latest step, had its length been s. */
SB_INTERNAL sb_status sb_watch_retake(event_watch *watch, size_t particle, double s, double *states);

/* For each particle; infinite while it runs. */
SB_INTERNAL const double *sb_watch_stop_times(const event_watch *watch);

/* How many particles have not stopped. */
SB_INTERNAL size_t sb_watch_running(const event_watch *watch);
