/* Looks for events on a path that is known at any time: the true motion, or a run with adaptive steps. The path is cut
 * into intervals that follow the condition's gap, and each interval is screened and searched as a fixed step is. */
#pragma once

#include "analysis/internal/scene.h"
#include "integrators/internal/event_watch.h"

/* Gives the states of the group that is being scanned, at a time within the interval. */
typedef struct known_path {
    sb_status (*states_at)(void *self, double t, double *states);
    void *self;
} known_path;

typedef struct event_scan {
    const scene *world;
    const condition *when;
    known_path path;
    double longest, shortest; /* of an interval; the caller may change the second */
    sb_force force;
    void *parameters;
    gap_meter *meter;
    gap_sample *from, *to; /* for each particle of the group */
    double *states;

    size_t first, particle; /* the group's first particle; the one among them whose gap is sought */
    double t, h;            /* where the next interval starts, and how long it may be */
    sb_status status;       /* SB_NO_MEMORY, or the path's first failure */
} event_scan;

/* Call sb_scan_destroy whatever the status. The scan must stay where it is. */
void sb_scan_create(const scene *world, event_action action, double t_end, known_path path, event_scan *made);

void sb_scan_destroy(event_scan *s);

/* Goes to the start of the group whose first particle is `first`. */
void sb_scan_group(event_scan *s, size_t first);

/* The end of the next interval, which is at most `until`. That is the last time that it asks the path about. */
double sb_choose_interval(event_scan *s, double until);

/* Tells the listener of that interval's events, and moves `t` to its end, unless a shorter one has to be chosen.
 * Without a listener it ends at the first event, leaves the states there in `states`, and returns its time. Otherwise
 * it returns infinity. */
double sb_search_interval(event_scan *s, double end, event_listener listener);
