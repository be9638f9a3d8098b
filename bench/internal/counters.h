/* The CPU's event counters, through Linux's perf_event_open. */
#pragma once

#include <stdint.h>

enum { COUNTER_CYCLES, COUNTER_INSTRUCTIONS, COUNTER_CACHE_MISSES, COUNTERS };

typedef struct counters {
    int file[COUNTERS];  /* negative where the system refused */
    const char *refusal; /* why; NULL if all three count */
} counters;

/* Counts in user code, on this thread and on the threads that it starts from now on. */
counters sb_counters_open(void);

/* Likewise, for any three events of a perf_event_attr type. */
counters sb_counters_open_events(uint32_t type, const uint64_t config[COUNTERS]);

/* With more events than counters, the kernel counts each for only a part of the time for which it is enabled. */
typedef struct counter_totals {
    struct {
        double count, enabled_ns, running_ns;
    } of[COUNTERS];
} counter_totals;

/* The totals so far, and zeros for the counters that are refused. `events` may be NULL. */
counter_totals sb_counters_read(const counters *events);

/* Adds what happened between two readings, times `weight`. */
void sb_counters_add(counter_totals *sum, counter_totals before, counter_totals after, double weight);

/* The count, scaled up to all of the time. NaN if the counter never ran. */
double sb_counter_estimate(const counter_totals *sum, int counter);

void sb_counters_close(counters *events);
