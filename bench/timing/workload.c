#include "bench/internal/workload.h"

#include "bench/timing/solving_job.h"
#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"

static double largest_block(const workload *load, const candidate *entries, size_t count)
{
    double bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes = fmax(bytes, sb_block_bytes(load, &entries[i]));
    return bytes;
}

double sb_benchmark_bytes(const sb_benchmark *benchmark)
{
    const state_shape shape = shape_of_force(&benchmark->load.force);
    double carried = 0; /* a stepper keeps these itself */
    double records = 0; /* solvers last from the first sample to the last */
    for (size_t i = 0; i < benchmark->count; i++) {
        const candidate *entry = &benchmark->items[i];
        carried = fmax(carried, (double)(arrays_stepped(entry->how.method, shape) - state_size(shape)) *
                                    (double)entry->particles * (double)real_size(entry->how.precision));
        records += is_adaptive(&entry->how) ? (double)entry->particles * SOLVER_BYTES_PER_PARTICLE : 0;
    }
    return largest_block(&benchmark->load, benchmark->items, benchmark->count) + carried + records;
}

/* The roofline's probe may cut the same bytes into more arrays, up to nine, and each is padded. */
enum { SPARE_BYTES = 9 * 8192 };

typedef struct timing_memory {
    void *block;
    state_arrays patterns[2]; /* by precision */
    stepping_job *steppers;
    solving_job *solvers; /* in their place, for adaptive steps */
    timed_job *jobs;
} timing_memory;

static sb_status sample_all(timing_memory *all, const workload *load, candidate *entries, size_t count,
                            const bench_def *def)
{
    for (sb_precision precision = SB_F64; precision <= SB_F32; precision++) {
        if (alloc_states(&all->patterns[precision], shape_of_force(&load->force), sb_pattern_length(load), precision) !=
            SB_OK)
            return SB_NO_MEMORY;
        sb_spread_starts(load, &all->patterns[precision]);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_adaptive(&entries[i].how)) {
            all->solvers[i] = (solving_job){load, &entries[i], all->block, .may_time_fewer = def->may_time_fewer};
            all->jobs[i] = sb_describe_solving(&all->solvers[i]);
            continue;
        }
        const state_shape shape = shape_of_force(&load->force);
        entries[i].arrays =
            shape.positions == 3 && shape.velocities == 3 ? 0 : arrays_stepped(entries[i].how.method, shape);
        all->steppers[i] = (stepping_job){.load = load,
                                          .entry = &entries[i],
                                          .pattern = &all->patterns[entries[i].how.precision],
                                          .block = all->block};
        all->steppers[i].subnormal_run = sb_meets_subnormals(&all->steppers[i]);
        all->jobs[i] = sb_describe_stepping(&all->steppers[i]);
        if (entries[i].layout == LAYOUT_AOS)
            def->use_aos(&all->jobs[i]);
        /* The sampler compares the times of steps, and adaptive runs differ in their number of steps too. */
        if (entries[i].rival && !is_adaptive(&entries[i].how) && !is_adaptive(&entries[i].rival->how))
            all->jobs[i].rival = &all->jobs[entries[i].rival - entries];
    }
    const sb_status status = def->sample ? def->sample(load, entries, all->jobs, count, all->block, &def->sampler)
                                         : sb_sample_jobs(all->jobs, count, &def->sampler);
    for (size_t i = 0; i < count && status == SB_OK; i++) {
        entries[i].status = all->jobs[i].status;
        entries[i].timing = all->jobs[i].timing;
    }
    return status;
}

sb_status sb_time_candidates(const workload *load, candidate *entries, size_t count, const bench_def *def)
{
    timing_memory all = {
        /* Left untouched, so that the pages that no job uses cost nothing. */
        .block =
            aligned_alloc(CACHE_LINE, round_up((size_t)largest_block(load, entries, count) + SPARE_BYTES, CACHE_LINE)),
        .steppers = calloc(count + 1, sizeof(stepping_job)),
        .solvers = calloc(count + 1, sizeof(solving_job)),
        .jobs = calloc(count + 1, sizeof(timed_job)),
    };
    const bool allocated = all.block && all.steppers && all.solvers && all.jobs;
    const sb_status status = allocated ? sample_all(&all, load, entries, count, def) : SB_NO_MEMORY;
    free(all.patterns[SB_F64].block);
    free(all.patterns[SB_F32].block);
    free(all.block);
    free(all.steppers);
    for (size_t i = 0; all.solvers && i < count; i++)
        sb_solver_destroy(all.solvers[i].solver);
    free(all.solvers);
    free(all.jobs);
    return status;
}
