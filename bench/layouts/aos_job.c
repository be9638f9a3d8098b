/* A candidate in the layout LAYOUT_AOS, as a job for the sampler. */
#include "bench/layouts/aos.h"
#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"

bool has_aos_kernel(const workload *load, const candidate *entry)
{
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (load->varied[i])
            return false;
    const sb_stepper_def def = sb_candidate_def(load, entry);
    aos_stepper aos;
    return aos_create(&def, entry->how.precision, entry->how.compiler, NULL, 0, &aos) == SB_OK;
}

static sb_status open_aos(void *self)
{
    stepping_job *job = self;
    const sb_stepper_def def = sb_candidate_def(job->load, job->entry);
    job->aos = calloc(1, sizeof *job->aos);
    job->team = job->aos ? sb_team_create(def.threads) : NULL;
    return job->team ? aos_create(&def, job->entry->how.precision, job->entry->how.compiler, job->block,
                                  job->entry->particles, job->aos)
                     : SB_NO_MEMORY;
}

static sb_status restore_aos(void *self)
{
    stepping_job *job = self;
    aos_load(job->aos, job->pattern, job->entry->dt);
    return SB_OK;
}

static sb_status run_aos(void *self, uint64_t steps)
{
    stepping_job *job = self;
    aos_advance(job->aos, job->team, job->entry->dt, steps);
    record_threads(job->entry, sb_team_size(job->team) ? sb_team_size(job->team) : job->aos->threads);
    return SB_OK;
}

static void close_aos(void *self)
{
    stepping_job *job = self;
    candidate *entry = job->entry;
    if (!job->aos)
        return;
    entry->isa_used = job->aos->isa;
    entry->fused = true;
    entry->evaluations = entry->how.method->evaluations;
    sb_inspect_values(entry, job->block, job->aos->width * smaller(entry->particles, job->pattern->count));
    free(job->team);
    free(job->aos);
    job->aos = NULL;
}

void use_aos_layout(timed_job *job)
{
    job->open = open_aos;
    job->restore = restore_aos;
    job->run = run_aos;
    job->close = close_aos;
}
