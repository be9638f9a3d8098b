/* The time that a step would take if only one of the machine's limits held it back. The probes that measure the limits
 * are sampled in turns with the candidates, so that both see the same drift. */
#pragma once

#include "bench/internal/workload.h"
#include "bench/roofline/probes.h"

typedef struct probe {
    probe_kind kind;
    const probe_code *code;
    int threads;
    /* Only for PROBE_STREAM. */
    void *block;
    size_t particles, arrays;
} probe;

/* Both arrays have room for PROBE_KINDS entries for each candidate. */
typedef struct probe_set {
    probe *probes;
    timed_job *jobs;
    size_t count;
} probe_set;

/* Adds the probes that the candidate needs and the set lacks. `block` has room for the candidate's arrays. */
void add_probes(probe_set *set, const candidate *entry, void *block);

/* Once the jobs have been sampled. */
roofline find_roofline(const probe_set *set, const workload *load, const candidate *entry);
