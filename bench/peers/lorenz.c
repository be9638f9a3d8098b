#include "bench/peers/lorenz.h"

#include <stdio.h>

#include <stepbench/analysis.h>

#include "analysis/internal/simulation.h"
#include "bench/internal/sampler.h"

enum { SYSTEMS = 4000, STEPS = 256, CHECKED_STEPS = 20, OURS = 2 };
static const double DT = 0.01;

/* Round-off over the checked steps is near 1e-14, and a wrong formula or parameter is far above this. */
static const double AGREEMENT = 1e-11;

/* A model with a varied parameter, as a user's sweep has it. */
typedef struct our_run {
    scene world;
    simulation running;
} our_run;

static void *create_ours(const lorenz_sweep *sweep, sb_math math)
{
    static const char text[] = "[model]\nx' = sigma*(y - x)\ny' = x*(rho - z) - y\nz' = x*y - beta*z";
    const assignment settings[] = {{"sigma", &sweep->sigma, 1, false, 0},
                                   {"beta", &sweep->beta, 1, false, 0},
                                   {"rho", sweep->rho, sweep->count, true, 0}};
    const scene_def def = {
        .problem = &sb_model_problem, .assignments = settings, .assignment_count = 3, .model_text = text};
    static sb_compiler *compiler; /* its kernels must outlast the race */
    our_run *run = calloc(1, sizeof *run);
    const sb_stepping how = {.method = sb_method_find("rk4"), .math = math};
    if (run && (compiler || sb_compiler_create(&compiler) == SB_OK) &&
        sb_scene_create(&def, &run->world, &(scene_error){0}) == SB_OK &&
        sb_simulation_create(&run->world, &how, &run->running) == SB_OK &&
        sb_stepper_compile(run->running.steppers[0], compiler) == SB_OK)
        return run;
    if (run) {
        sb_simulation_destroy(&run->running);
        sb_scene_destroy(&run->world);
    }
    free(run);
    return NULL;
}

static void *create_strict(const lorenz_sweep *sweep)
{
    return create_ours(sweep, SB_MATH_STRICT);
}

static void *create_fast(const lorenz_sweep *sweep)
{
    return create_ours(sweep, SB_MATH_FAST);
}

static void load_ours(void *self, const double *state)
{
    for (size_t k = 0; k < 3; k++)
        memcpy(state_array(&((our_run *)self)->running.particles, k), state + k * SYSTEMS, SYSTEMS * sizeof *state);
}

static void advance_ours(void *self, double dt, uint64_t steps)
{
    (void)sb_stepper_advance(((our_run *)self)->running.steppers[0], dt, 0, steps); /* an explicit step cannot fail */
}

static void store_ours(void *self, double *state)
{
    for (size_t k = 0; k < 3; k++)
        memcpy(state + k * SYSTEMS, state_array(&((our_run *)self)->running.particles, k), SYSTEMS * sizeof *state);
}

static void destroy_ours(void *self)
{
    our_run *run = self;
    sb_simulation_destroy(&run->running);
    sb_scene_destroy(&run->world);
    free(run);
}

static const lorenz_peer ours[OURS] = {
    [SB_MATH_STRICT] = {"strict", PEER_KINDS, create_strict, load_ours, advance_ours, store_ours, destroy_ours},
    [SB_MATH_FAST] = {"fast", PEER_KINDS, create_fast, load_ours, advance_ours, store_ours, destroy_ours}};

#define BOTH_FLAVOURS(name) &PEER_OF(name, exact), &PEER_OF(name, loose),
static const lorenz_peer *const entrants[] = {&ours[0], &ours[1], LORENZ_PEERS(BOTH_FLAVOURS)};
enum { ENTRANTS = COUNT_OF(entrants) };

typedef struct lorenz_job {
    const lorenz_peer *code;
    void *self;
    const double *start;
} lorenz_job;

static sb_status restore(void *self)
{
    const lorenz_job *job = self;
    job->code->load(job->self, job->start);
    job->code->advance(job->self, DT, 2); /* so that it starts with its own data in the caches */
    return SB_OK;
}

static sb_status run(void *self, uint64_t steps)
{
    const lorenz_job *job = self;
    job->code->advance(job->self, DT, steps);
    return SB_OK;
}

static bool end_states_agree(lorenz_job *all)
{
    static double ends[2][3 * SYSTEMS];
    for (size_t i = 0; i < ENTRANTS; i++) {
        all[i].code->load(all[i].self, all[i].start);
        all[i].code->advance(all[i].self, DT, CHECKED_STEPS);
        all[i].code->store(all[i].self, ends[i > 0]);
        if (i > 0 && !(distance_over(COUNT_OF(ends[0]), ends[0], ends[1]) <= AGREEMENT * SYSTEMS)) {
            (void)fprintf(stderr, "%s ends in another state than our strict RK4\n", all[i].code->name);
            return false;
        }
    }
    return true;
}

static bool floor_holds(const timed_job *jobs, sb_math math, peer_kind against, double at_least)
{
    size_t best = 0;
    for (size_t i = OURS; i < ENTRANTS; i++)
        if (entrants[i]->kind == against && (!best || jobs[i].timing.ns < jobs[best].timing.ns))
            best = i;
    const time_ratio ratio = sb_ratio_of(&jobs[best].timing, &jobs[math].timing);
    printf("| %d | %s | %.2f | %s%s | %.2f | %.2f | %.2f to %.2f | %g | %s |\n", SYSTEMS, ours[math].name,
           jobs[math].timing.ns, entrants[best]->name, best % 2 ? ", -ffast-math" : "", jobs[best].timing.ns,
           ratio.value, ratio.low, ratio.high, at_least, ratio.value >= at_least ? "holds" : "MISSED");
    return ratio.value >= at_least;
}

bool race_lorenz(void)
{
    static double rho[SYSTEMS], start[3 * SYSTEMS];
    for (size_t i = 0; i < COUNT_OF(start); i++) {
        rho[i % SYSTEMS] = 10 + 30 * (double)(i % SYSTEMS) / SYSTEMS;
        start[i] = 1 + sin((double)i) / 2;
    }
    const lorenz_sweep sweep = {SYSTEMS, 10, 8.0 / 3, rho};
    lorenz_job all[ENTRANTS];
    timed_job jobs[ENTRANTS];
    bool passed = true;
    for (size_t i = 0; i < ENTRANTS; i++) {
        all[i] = (lorenz_job){entrants[i], entrants[i]->create(&sweep), start};
        jobs[i] = (timed_job){
            .self = &all[i], .restore = restore, .run = run, .items = SYSTEMS, .min_steps = 4, .max_steps = STEPS};
        passed &= all[i].self != NULL;
    }
    if (!passed)
        (void)fputs("the Lorenz race needs memory, and a C compiler for the model\n", stderr);
    passed = passed && end_states_agree(all) && sb_sample_jobs(jobs, ENTRANTS, &(sampler_def){.seconds = 4}) == SB_OK;
    if (passed) {
        puts("| Lorenz systems, as a model | ours | ns | fastest peer of its kind | ns | ratio | 95% interval | floor "
             "| |\n"
             "|--:|---|--:|---|--:|--:|---|--:|---|");
        passed &= floor_holds(jobs, SB_MATH_FAST, PEER_PACKED_ODEINT, 1);
        passed &= floor_holds(jobs, SB_MATH_STRICT, PEER_ORDINARY_ODEINT, 1.2);
    }
    for (size_t i = 0; i < ENTRANTS; i++)
        if (all[i].self)
            all[i].code->destroy(all[i].self);
    return passed;
}
