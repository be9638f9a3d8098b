#include "bench/peers/pair_race.h"

#include <stdio.h>

#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"

runner runner_for(const race_problem *raced, const char *method, size_t particles)
{
    return (runner){
        .load = workload_of(raced),
        .entry = {.how.method = sb_method_find(method), .particles = particles, .dt = RACE_DT, .steps = RACE_STEPS}};
}

bool race_pair(const char *what, runner slow, runner fast, double bound)
{
    runner *const pair[] = {&slow, &fast};
    void *block = alloc_lines((size_t)sb_block_bytes(&slow.load, &slow.entry));
    state_arrays pattern;
    bool raced = alloc_states(&pattern, PARTICLE_SHAPE, sb_pattern_length(&slow.load), SB_F64) == SB_OK && block;
    stepping_job steppers[2];
    probe probes[PROBE_KINDS];
    timed_job jobs[2 + PROBE_KINDS];
    probe_set limits = {probes, jobs + 2, 0};
    for (int i = 0; i < 2; i++) {
        steppers[i] =
            (stepping_job){.load = &pair[i]->load, .entry = &pair[i]->entry, .pattern = &pattern, .block = block};
        jobs[i] = sb_describe_stepping(&steppers[i]);
        if (pair[i]->least_steps > 0)
            jobs[i].min_steps = pair[i]->least_steps;
    }
    /* The others measure overheads, which no limit excuses. */
    const bool has_limit = fast.entry.how.mode == SB_MODE_BATCH;
    if (has_limit)
        add_probes(&limits, &fast.entry, block);
    if (raced) {
        sb_spread_starts(&slow.load, &pattern);
        raced = sb_sample_jobs(jobs, 2 + limits.count, &(sampler_def){.seconds = 3}) == SB_OK;
    }
    free(pattern.block);
    free(block);
    if (!raced)
        return false;

    const time_ratio ratio = sb_ratio_of(&jobs[0].timing, &jobs[1].timing);
    const bool holds = bound > 0 ? ratio.value >= bound : ratio.value <= -bound;
    fast.entry.timing = jobs[1].timing;
    const roofline roof = has_limit ? find_roofline(&limits, &fast.load, &fast.entry) : (roofline){0};
    printf("| %s", what);
    if (has_limit)
        printf(" (batch at %.0f%% of its %s limit)", roof.share_pct, limit_name(roof.binding));
    if (slow.entry.contacts > 0)
        printf(" (%.2f%%)", 100 * slow.entry.contacts);
    printf(" | %.2f | %.2f | %.2f | %.2f to %.2f | at %s %g | %s |\n", jobs[0].timing.ns, jobs[1].timing.ns,
           ratio.value, ratio.low, ratio.high, bound > 0 ? "least" : "most", bound > 0 ? bound : -bound,
           verdict_on(holds, &roof));
    return holds || near_limit(&roof);
}
