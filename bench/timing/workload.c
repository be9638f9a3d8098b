#include "bench/internal/workload.h"

#include <math.h>

#include "bench/roofline/roofline.h"
#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"
#include "integrators/arrays.h"

sb_status check_candidate(const population *crowd, const candidate *entry)
{
    const sb_stepper_def def = stepper_def_of(crowd, entry);
    sb_stepper *stepper = NULL;
    const sb_status status = sb_stepper_create(&def, &(sb_particles){.precision = entry->precision}, &stepper);
    sb_stepper_destroy(stepper);
    if (status != SB_OK || entry->layout == LAYOUT_SOA)
        return status;

    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (crowd->varied[i])
            return SB_UNSUPPORTED;
    aos_stepper aos;
    return aos_create(&def, entry->precision, NULL, 0, &aos);
}

static double largest_block(const population *crowd, const candidate *entries, size_t count)
{
    double bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes = fmax(bytes, block_bytes(crowd, &entries[i]));
    return bytes;
}

double bytes_to_time(const population *crowd, const candidate *entries, size_t count)
{
    double carried = 0; /* a stepper keeps these itself */
    for (size_t i = 0; i < count; i++)
        carried = fmax(carried, entries[i].method->carried * (double)entries[i].particles *
                                    (double)real_size(entries[i].precision));
    return largest_block(crowd, entries, count) + carried;
}

typedef struct race {
    void *block;
    sb_particles patterns[2]; /* by precision */
    stepping_job *steppers;
    timed_job *jobs;
    probe_set probes;
} race;

static sb_status run_race(race *all, const population *crowd, candidate *entries, size_t count, const bench_def *def)
{
    for (sb_precision precision = SB_F64; precision <= SB_F32; precision++) {
        if (sb_particles_alloc(&all->patterns[precision], pattern_length(crowd), precision) != SB_OK)
            return SB_NO_MEMORY;
        spread_starts(crowd, &all->patterns[precision]);
    }
    for (size_t i = 0; i < count; i++) {
        all->steppers[i] = (stepping_job){
            .crowd = crowd, .entry = &entries[i], .pattern = &all->patterns[entries[i].precision], .block = all->block};
        all->steppers[i].subnormal_run = meets_subnormals(&all->steppers[i]);
        all->jobs[i] = describe_stepping(&all->steppers[i]);
    }
    all->probes.jobs = all->jobs + count;
    for (size_t i = 0; def->roofline && i < count; i++)
        add_probes(&all->probes, &entries[i], all->block);

    const sb_status status = sample_jobs(all->jobs, count + all->probes.count, &def->sampler);
    for (size_t i = 0; i < count && status == SB_OK; i++) {
        entries[i].status = all->jobs[i].status;
        entries[i].timing = all->jobs[i].timing;
        if (def->roofline)
            entries[i].roof = find_roofline(&all->probes, &entries[i], crowd->force.kind);
    }
    return status;
}

sb_status time_candidates(const population *crowd, candidate *entries, size_t count, const bench_def *def)
{
    const size_t probes = def->roofline ? count * PROBE_KINDS : 0;
    race all = {
        /* Left untouched, so that the pages that no job uses cost nothing. */
        .block = aligned_alloc(CACHE_LINE, round_up((size_t)largest_block(crowd, entries, count) + 1, CACHE_LINE)),
        .steppers = calloc(count + 1, sizeof(stepping_job)),
        .jobs = calloc(count + probes + 1, sizeof(timed_job)),
        .probes = {.probes = calloc(probes + 1, sizeof(probe))},
    };
    const bool allocated = all.block && all.steppers && all.jobs && all.probes.probes;
    const sb_status status = allocated ? run_race(&all, crowd, entries, count, def) : SB_NO_MEMORY;
    sb_particles_free(&all.patterns[SB_F64]);
    sb_particles_free(&all.patterns[SB_F32]);
    free(all.block);
    free(all.steppers);
    free(all.jobs);
    free(all.probes.probes);
    return status;
}
