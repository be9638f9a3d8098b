#include "bench/peers/peer_race.h"

#include <math.h>
#include <stdio.h>

#include "bench/timing/spread.h"
#include "bench/timing/stepping_job.h"
#include "integrators/internal/arrays.h"

/* Round-off over the checked steps is near 1e-14, and a wrong formula or parameter is far above this. */
static const double AGREEMENT = 1e-11;
enum { CHECKED_STEPS = 20, OURS = 2 };

#define BOTH_FLAVOURS(name) &PEER_OF(name, exact), &PEER_OF(name, loose),
static const peer *const peers[] = {PEERS(BOTH_FLAVOURS)};

typedef struct peer_job {
    const peer *code;
    bool loose;
    void *self;
    const sb_particles *start;
} peer_job;

typedef struct race {
    workload load;
    state_arrays pattern;
    sb_particles start, expected, found;
    void *block;
    stepping_job ours[OURS];
    peer_job theirs[COUNT_OF(peers)];
    size_t peer_count;
    probe probes[OURS * PROBE_KINDS];
    timed_job jobs[OURS + COUNT_OF(peers) + OURS * PROBE_KINDS];
} race;

workload workload_of(const race_problem *raced)
{
    return (workload){
        .force = raced->force, .walls = sb_default_stepper_def().walls, .starts = &raced->start, .start_count = 1};
}

static sb_status restore_peer(void *self)
{
    const peer_job *job = self;
    job->code->load(job->self, job->start);
    job->code->advance(job->self, RACE_DT, 2); /* so that it starts with its own data in the caches, as we do */
    return SB_OK;
}

static sb_status run_peer(void *self, uint64_t steps)
{
    const peer_job *job = self;
    job->code->advance(job->self, RACE_DT, steps);
    return SB_OK;
}

static bool step_ours(const race *all, const candidate *entry, const sb_particles *particles)
{
    const sb_stepper_def def = sb_candidate_def(&all->load, entry);
    sb_stepper *stepper = NULL;
    const state_arrays view = states_of_particles(particles);
    sb_repeat_pattern(&all->pattern, &view);
    const bool stepped = sb_stepper_create(&def, particles, &stepper) == SB_OK &&
                         sb_stepper_advance(stepper, RACE_DT, 0, CHECKED_STEPS) == SB_OK;
    sb_stepper_destroy(stepper);
    return stepped;
}

static bool agrees(const race *all, const char *name)
{
    for (size_t k = 0; k < STATE_ARRAYS; k++) {
        for (size_t i = 0; i < all->found.count; i++) {
            const double expected = peer_array(&all->expected, k)[i];
            if (!(fabs(peer_array(&all->found, k)[i] - expected) <= AGREEMENT * (1 + fabs(expected)))) {
                (void)fprintf(stderr, "%s ends in another state than our strict RK4\n", name);
                return false;
            }
        }
    }
    return true;
}

static bool end_states_agree(const race *all, const race_result *result)
{
    bool agree = step_ours(all, &result->ours[SB_MATH_STRICT], &all->expected) &&
                 step_ours(all, &result->ours[SB_MATH_FAST], &all->found) && agrees(all, "our fast RK4");
    for (const peer_job *job = all->theirs; agree && job < all->theirs + all->peer_count; job++) {
        job->code->load(job->self, &all->start);
        job->code->advance(job->self, RACE_DT, CHECKED_STEPS);
        job->code->store(job->self, &all->found);
        agree = agrees(all, job->code->name);
    }
    return agree;
}

static bool enter(race *all, size_t particles, unsigned kinds, race_result *result)
{
    for (sb_math math = SB_MATH_STRICT; math <= SB_MATH_FAST; math++)
        result->ours[math] = (candidate){.how = {.method = sb_method_find("rk4"), .math = math},
                                         .particles = particles,
                                         .dt = RACE_DT,
                                         .steps = RACE_STEPS};
    all->block = alloc_lines((size_t)sb_block_bytes(&all->load, result->ours));
    bool entered = all->block &&
                   alloc_states(&all->pattern, PARTICLE_SHAPE, sb_pattern_length(&all->load), SB_F64) == SB_OK &&
                   sb_particles_alloc(&all->start, particles, SB_F64) == SB_OK &&
                   sb_particles_alloc(&all->expected, particles, SB_F64) == SB_OK &&
                   sb_particles_alloc(&all->found, particles, SB_F64) == SB_OK;
    for (size_t i = 0; entered && i < COUNT_OF(peers); i++) {
        if (!(kinds >> peers[i]->kind & 1))
            continue;
        const peer_job job = {peers[i], i % 2 == 1, peers[i]->create(&all->load.force, particles), &all->start};
        entered = job.self != NULL;
        if (entered)
            all->theirs[all->peer_count++] = job;
    }
    if (!entered) {
        (void)fputs("out of memory\n", stderr);
        return false;
    }
    sb_spread_starts(&all->load, &all->pattern);
    const state_arrays start = states_of_particles(&all->start);
    sb_repeat_pattern(&all->pattern, &start);
    return true;
}

static bool run(race *all, race_result *result)
{
    probe_set probes = {all->probes, all->jobs + OURS + all->peer_count, 0};
    for (size_t i = 0; i < OURS; i++) {
        all->ours[i] = (stepping_job){
            .load = &all->load, .entry = &result->ours[i], .pattern = &all->pattern, .block = all->block};
        all->jobs[i] = sb_describe_stepping(&all->ours[i]);
        all->jobs[i].min_steps = 4;
        add_probes(&probes, &result->ours[i], all->block);
    }
    for (size_t i = 0; i < all->peer_count; i++)
        all->jobs[OURS + i] = (timed_job){.self = &all->theirs[i],
                                          .restore = restore_peer,
                                          .run = run_peer,
                                          .items = (double)all->start.count,
                                          .min_steps = 4,
                                          .max_steps = RACE_STEPS};
    /* Past the caches a round is long, and the memory that other programs share is the noisiest limit. */
    const sampler_def sampling = {.seconds = all->start.count > 100000 ? 20 : 6};
    if (sb_sample_jobs(all->jobs, OURS + all->peer_count + probes.count, &sampling) != SB_OK)
        return false;

    for (size_t i = 0; i < OURS; i++) {
        result->ours[i].timing = all->jobs[i].timing;
        result->ours[i].roof = find_roofline(&probes, &all->load, &result->ours[i]);
    }
    for (size_t i = 0; i < all->peer_count; i++) {
        const peer_job *job = &all->theirs[i];
        rival *best = &result->best[job->code->kind];
        if (best->timing.rounds > 0 && best->timing.ns <= all->jobs[OURS + i].timing.ns)
            continue;
        best->timing = all->jobs[OURS + i].timing;
        (void)snprintf(best->name, sizeof best->name, "%s%s", job->code->name, job->loose ? ", -ffast-math" : "");
    }
    return true;
}

bool race_peers(const race_problem *raced, size_t particles, unsigned kinds, race_result *result)
{
    race all = {.load = workload_of(raced)};
    *result = (race_result){0};
    const bool ran = enter(&all, particles, kinds, result) && end_states_agree(&all, result) && run(&all, result);
    for (size_t i = 0; i < all.peer_count; i++)
        all.theirs[i].code->destroy(all.theirs[i].self);
    sb_particles *const held[] = {&all.start, &all.expected, &all.found};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        sb_particles_free(held[i]);
    free(all.pattern.block);
    free(all.block);
    return ran;
}
