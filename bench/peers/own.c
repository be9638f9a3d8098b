#include "bench/peers/own.h"

#include <stdio.h>

#include <stepbench/formula.h>

#include "bench/internal/machine.h"
#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"

typedef struct runner {
    workload load;
    candidate entry;
} runner;

static runner runner_for(const race_problem *raced, const char *method, size_t particles)
{
    return (runner){workload_of(raced),
                    {.how.method = sb_method_find(method), .particles = particles, .dt = RACE_DT, .steps = RACE_STEPS}};
}

/* A positive bound is a floor for the time of `slow` over that of `fast`, and a negative one a ceiling. */
static bool race_pair(const char *what, runner slow, runner fast, double bound)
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

static bool race_walls(const race_problem *drag)
{
    const runner open = runner_for(drag, "rk4", 4000);
    runner boxed = open;
    for (int axis = 0; axis < 3; axis++) {
        boxed.load.walls.min[axis] = -1000;
        boxed.load.walls.max[axis] = 1000;
    }
    const bool holds = race_pair("six walls that nothing hits, over none: rk4, drag, 4000", boxed, open, -1.5);
    /* The throw covers 34.6 along x in its 240 steps, and so meets these walls two or three times. */
    boxed.load.walls.min[0] = -6.92;
    boxed.load.walls.max[0] = 6.92;
    return race_pair("the same, with hits in each step", boxed, open, -3) && holds;
}

static bool race_formula(const race_problem *golf)
{
    const runner built_in = runner_for(golf, "rk4", 4000);
    runner spelt = built_in;
    sb_formula *formula;
    if (sb_formula_create((const char *[]){"-c*speed*vx", "g - c*speed*vy", "-c*speed*vz"}, (const char *[]){"c", "g"},
                          2, &formula, NULL) != SB_OK)
        return false;
    spelt.load.force = (sb_force){
        .kind = SB_FORCE_FORMULA, .formula = formula, .value = {golf->force.value[SB_C], golf->force.value[SB_GY]}};
    sb_compiler *compiler;
    bool holds = sb_compiler_create(&compiler) == SB_OK;
    spelt.entry.how.compiler = compiler;
    holds = holds && race_pair("the built-in force over a formula: rk4, golf, 4000", built_in, spelt, 0.8);
    sb_compiler_destroy(compiler);
    sb_formula_destroy(formula);
    return holds;
}

bool race_own_variants(const race_problem *drag, const race_problem *golf, const race_problem *orbit)
{
    puts("| our own variants | ns | over ns | ratio | 95% interval | bound | |\n|---|--:|--:|--:|---|---|---|");
    runner changed = runner_for(drag, "rk4", 4000);
    changed.entry.how.isa = SB_ISA_SCALAR;
    bool holds = race_pair("scalar over the default ISA: rk4, drag, 4000", changed, runner_for(drag, "rk4", 4000), 3);

    const machine here = describe_machine();
    changed = runner_for(orbit, "rk4", 200000);
    changed.entry.how.threads = 2;
    if (here.has_threads && here.cores > 1)
        holds &= race_pair("one thread over two: rk4, orbit, 200k", runner_for(orbit, "rk4", 200000), changed, 1.5);

    changed = runner_for(drag, "semi-implicit-euler", 1000000);
    changed.entry.how.mode = SB_MODE_BATCH;
    holds &= race_pair("frame over batch: semi-implicit-euler, drag, 1M",
                       runner_for(drag, "semi-implicit-euler", 1000000), changed, 3);
    holds &= race_walls(drag);
    return race_formula(golf) && holds;
}
