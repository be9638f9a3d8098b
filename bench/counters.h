/* The CPU's event counters, through Linux's perf_event_open. */
#pragma once

#include <stdint.h>

enum { COUNTER_CYCLES, COUNTER_INSTRUCTIONS, COUNTER_CACHE_MISSES, COUNTERS };

typedef struct counters {
    int file[COUNTERS];  /* negative where the system refused */
    const char *refusal; /* why; NULL if all three count */
} counters;

/* Counts in user code, on this thread and on the threads that it starts from now on. */
counters counters_open(void);

/* Likewise, for any three events of a perf_event_attr type. */
counters counters_open_events(uint32_t type, const uint64_t config[COUNTERS]);

/* The counts so far, and NaN for those that are refused. `events` may be NULL. */
void counters_read(const counters *events, double count[COUNTERS]);

void counters_close(counters *events);
