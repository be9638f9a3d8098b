#include "bench/roofline/roofline.h"

#include <assert.h>
#include <math.h>

#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

enum { TURNS_PER_STEP = 256 };

static const probe_code *find_code(const candidate *entry)
{
    const sb_isa isa = entry->how.isa == SB_ISA_AUTO ? sb_best_isa() : entry->how.isa;
    const probe_code *found = NULL;
    for (const probe_code *const *code = probe_codes; *code; code++)
        if ((*code)->isa == isa && (*code)->precision == entry->how.precision &&
            ((*code)->math == entry->how.math || (!found && (*code)->math == SB_MATH_STRICT)))
            found = *code;
    assert(found); /* Every ISA that a stepper can use has strict probes. */
    return found;
}

static probe probe_for(const candidate *entry, probe_kind kind)
{
    const int threads = entry->threads_used ? entry->threads_used : entry->how.threads;
    probe wanted = {.kind = kind, .code = find_code(entry), .threads = threads ? threads : 1};
    if (kind != PROBE_STREAM)
        return wanted;
    wanted.arrays = STATE_ARRAYS + (entry->how.method->carried >= 3 ? 3 : 0);
    wanted.particles = entry->particles;
    if (entry->arrays) /* a model is probed by as many bytes, in a particle's arrays */
        wanted.particles = entry->particles * entry->arrays / wanted.arrays + 1;
    if (entry->how.mode == SB_MODE_BATCH) { /* all but a tile's first step find it in L1 */
        const size_t tile = BATCH_BYTES / (wanted.arrays * real_size(entry->how.precision));
        wanted.particles = smaller(wanted.particles, tile * (size_t)wanted.threads);
    }
    return wanted;
}

static void run_share(const probe *p, size_t thread, uint64_t steps)
{
    const size_t share = round_up((p->particles - 1) / (size_t)p->threads + 1, LARGEST_BLOCK);
    if (p->kind != PROBE_STREAM)
        p->code->compute(p->kind, steps * TURNS_PER_STEP);
    for (uint64_t i = 0; p->kind == PROBE_STREAM && i < steps; i++)
        p->code->stream(p->block, array_stride(p->particles, p->code->precision), p->arrays, thread * share,
                        smaller(p->particles, (thread + 1) * share));
}

static sb_status run_probe(void *self, uint64_t steps)
{
    const probe *p = self;
#ifdef _OPENMP
#pragma omp parallel for schedule(static) num_threads(p->threads)
#endif
    for (int thread = 0; thread < p->threads; thread++)
        run_share(p, (size_t)thread, steps);
    return SB_OK;
}

/* A candidate finds its arrays as restoring them left the caches, and so must the probe. */
static sb_status warm(void *self)
{
    return run_probe(self, 1);
}

static size_t find_probe(const probe_set *set, const probe *wanted)
{
    size_t i = 0;
    for (; i < set->count; i++) {
        const probe *p = &set->probes[i];
        if (p->kind == wanted->kind && p->code == wanted->code && p->threads == wanted->threads &&
            p->particles == wanted->particles && p->arrays == wanted->arrays)
            break;
    }
    return i;
}

void add_probes(probe_set *set, const candidate *entry, void *block)
{
    for (probe_kind kind = PROBE_ADD; kind < PROBE_KINDS; kind++) {
        probe wanted = probe_for(entry, kind);
        if (find_probe(set, &wanted) < set->count)
            continue;
        wanted.block = block;
        const size_t operations_per_step =
            TURNS_PER_STEP * PROBE_WIDTH * wanted.code->lanes * (kind == PROBE_MIXED ? 2 : 1);
        set->probes[set->count] = wanted;
        set->jobs[set->count] = (timed_job){
            .self = &set->probes[set->count],
            .restore = warm,
            .run = run_probe,
            .items = (double)(kind == PROBE_STREAM ? wanted.particles : operations_per_step * (size_t)wanted.threads),
            .min_steps = 1,
            .max_steps = 1 << 24,
        };
        set->count++;
    }
}

static double ns_of(const probe_set *set, const candidate *entry, probe_kind kind)
{
    const probe wanted = probe_for(entry, kind);
    return set->jobs[find_probe(set, &wanted)].timing.ns;
}

roofline find_roofline(const probe_set *set, const workload *load, const candidate *entry)
{
    const sb_stepper_def def = sb_candidate_def(load, entry);
    kernel_recipe recipe = sb_recipe_for(&def, entry->how.precision);
    recipe.in_structs = entry->layout == LAYOUT_AOS;
    operation_counts work;
    const bool counted = sb_count_operations(&recipe, TASK_STEP, &work) == SB_OK;
    if (!counted) {
        operation_counts one;
        (void)sb_count_operations(&recipe, TASK_ACCELERATION, &one);
        double times = entry->evaluations;
        if (load->force.kind == SB_FORCE_N_BODY) {
            one = sb_count_pair_operations(&recipe);
            times *= (double)entry->particles;
        }
        work =
            (operation_counts){times * one.adds, times * one.multiplies, times * one.roots, times * one.divisions, 0};
    }

    /* Some CPUs add and multiply in separate units, and some in the same. */
    roofline roof = {.partial = !counted || work.calls > 0};
    roof.ns[LIMIT_ARITHMETIC] =
        fmax(fmax(work.adds * ns_of(set, entry, PROBE_ADD), work.multiplies * ns_of(set, entry, PROBE_MULTIPLY)),
             (work.adds + work.multiplies) * ns_of(set, entry, PROBE_MIXED));
    roof.ns[LIMIT_DIVIDER] =
        work.roots * ns_of(set, entry, PROBE_ROOT) + work.divisions * ns_of(set, entry, PROBE_DIVIDE);
    const bool pairs = entry->fused && entry->how.mode == SB_MODE_BATCH &&
                       sb_count_operations(&recipe, TASK_STEP_PAIR, &work) == SB_OK;
    roof.ns[LIMIT_MEMORY] = ns_of(set, entry, PROBE_STREAM) / (pairs ? 2 : 1);
    if (entry->arrays)
        roof.ns[LIMIT_MEMORY] *= (double)entry->arrays / (double)probe_for(entry, PROBE_STREAM).arrays;
    for (limit other = LIMIT_DIVIDER; other < LIMITS; other++)
        if (roof.ns[other] > roof.ns[roof.binding])
            roof.binding = other;
    roof.share_pct = 100 * roof.ns[roof.binding] / entry->timing.ns;
    return roof;
}

static bool has_probes_for(const probe_set *set, const candidate *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (probe_kind kind = PROBE_ADD; kind < PROBE_KINDS; kind++) {
            const probe wanted = probe_for(&entries[i], kind);
            if (find_probe(set, &wanted) == set->count)
                return false;
        }
    }
    return true;
}

sb_status sample_with_roofline(const workload *load, candidate *entries, timed_job *jobs, size_t count, void *block,
                               const sampler_def *sampler)
{
    timed_job *all = calloc(count * (1 + PROBE_KINDS) + 1, sizeof *all);
    probe_set set = {.probes = calloc(count * PROBE_KINDS + 1, sizeof(probe))};
    sb_status status = all && set.probes ? SB_OK : SB_NO_MEMORY;
    /* A few particles run on fewer threads than they were offered. Only the timing shows it, so it is then repeated. */
    while (status == SB_OK && !has_probes_for(&set, entries, count)) {
        set = (probe_set){set.probes, all + count, 0};
        /* A probe that is interrupted would seem slower than the kernel that it bounds. */
        sampler_def sampling = *sampler;
        sampling.leaves_out_preemption = true;
        for (size_t i = 0; i < count; i++) {
            sampling.leaves_out_preemption &= entries[i].how.threads <= 1;
            all[i] = jobs[i];
            all[i].rival = jobs[i].rival ? &all[jobs[i].rival - jobs] : NULL;
            add_probes(&set, &entries[i], block);
        }
        status = sb_sample_jobs(all, count + set.count, &sampling);
    }
    for (size_t i = 0; i < count && status == SB_OK; i++) {
        jobs[i].status = all[i].status;
        jobs[i].timing = all[i].timing;
        entries[i].timing = all[i].timing;
        entries[i].roof = find_roofline(&set, load, &entries[i]);
    }
    free(all);
    free(set.probes);
    return status;
}

const char *limit_name(limit which)
{
    return which == LIMIT_ARITHMETIC ? "arithmetic" : which == LIMIT_DIVIDER ? "divider" : "memory";
}
