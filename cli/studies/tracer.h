/* Shows an observer moments of a run beside the reference, however the run takes its steps. */
#pragma once

#include "cli/studies/motion.h"

typedef struct tracer {
    request *asked;
    const scene *world;
    const sb_method *method;
    observer watcher;
    schedule plan;
    simulation *running;      /* NULL for the reference, and for adaptive steps */
    const double *stop_times; /* NULL if nothing stops */
    double *states;

    /* Events that are yet to be shown; or, for an observer of last moments, each particle's latest. */
    char *events;
    size_t event_size, event_count, event_room;
    bool has_events;

    /* Of the group that is taking adaptive steps. The plan is then that of the samples, if there are any. */
    double rtol;  /* 0 for fixed steps */
    size_t begun; /* particles whose start has been shown */
    uint64_t step, rejected, next_sample;
    double last_shown;
    double *own_stop_times;
} tracer;

tracer begin_trace(request *asked, const sb_method *method, observer watcher);

/* The step within which, or at whose end, a time lies. */
uint64_t step_at(const schedule *plan, double t);

/* Shows particles as they are in `states`. The last moment of a run is held against the reference's last. */
void show_moment(const tracer *run, size_t first, size_t count, uint64_t step, double t, bool is_last);

/* The first is an event_listener for a tracer. The second shows what that has kept, in order of time. */
void keep_event(void *self, size_t particle, double t, const double *states);
void show_events(tracer *run);

/* Of conditions that never turned true. */
void warn_of_events(const tracer *run);
