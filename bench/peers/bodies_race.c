#include "bench/peers/bodies_race.h"

#include <math.h>
#include <stdio.h>

#include <stepbench/stepper.h>

#include "bench/internal/sampler.h"
#include "bench/peers/plain_bodies.h"
#include "bench/sampling/random.h"

enum { OURS = 2, RUNNERS = 4, STEPS = 20 };
static const double DT = 1e-3;

/* Round-off over the steps is near 1e-15, and a pair that is left out is far above this. */
static const double AGREEMENT = 1e-12;

/* Either a stepper or a plain loop, with bodies of its own. */
typedef struct runner {
    plain_bodies bodies;
    sb_stepper *stepper;
    plain_leapfrog *loop;
} runner;

static sb_status restore(void *self)
{
    plain_bodies *all = &((runner *)self)->bodies;
    *all = (plain_bodies){.count = RACE_BODIES, .gravitational_constant = 1, .softening = 0.01};
    uint64_t seed = 1;
    for (int i = 0; i < RACE_BODIES; i++) {
        all->mass[i] = (0.5 + random_unit(&seed)) / RACE_BODIES;
        for (int axis = 0; axis < 3; axis++) {
            all->x[axis][i] = 2 * random_unit(&seed) - 1;
            all->v[axis][i] = random_unit(&seed) - 0.5;
        }
    }
    return SB_OK;
}

static sb_status run(void *self, uint64_t steps)
{
    runner *one = self;
    if (!one->loop)
        return sb_stepper_advance(one->stepper, DT, 0, steps);
    one->loop(&one->bodies, DT, steps);
    return SB_OK;
}

static sb_status give_stepper(runner *one, sb_math math)
{
    plain_bodies *all = &one->bodies;
    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find("leapfrog");
    def.math = math;
    def.force = (sb_force){.kind = SB_FORCE_N_BODY,
                           .value = {[SB_BODY_G] = all->gravitational_constant, [SB_BODY_SOFTENING] = all->softening},
                           .each = {[SB_BODY_MASS] = all->mass}};
    const sb_particles view = {.x = {all->x[0], all->x[1], all->x[2]},
                               .v = {all->v[0], all->v[1], all->v[2]},
                               .count = RACE_BODIES,
                               .precision = SB_F64};
    return sb_stepper_create(&def, &view, &one->stepper);
}

static bool agree(const plain_bodies *a, const plain_bodies *b)
{
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < RACE_BODIES; i++)
            if (!(fabs(a->x[axis][i] - b->x[axis][i]) + fabs(a->v[axis][i] - b->v[axis][i]) <= AGREEMENT))
                return false;
    return true;
}

static bool print_rows(const timed_job jobs[RUNNERS])
{
    static const double floors[] = {[SB_MATH_STRICT] = 0.9, [SB_MATH_FAST] = 1.2};
    const timing *plain = &jobs[OURS + (jobs[OURS + 1].timing.ns < jobs[OURS].timing.ns)].timing;
    printf("Leapfrog on %d bodies, in ns for each ordered pair.\n\n"
           "| ours | ns | plain loop | ratio | 95%% interval | floor | |\n|---|--:|--:|--:|---|--:|---|\n",
           RACE_BODIES);
    bool passed = true;
    for (sb_math math = SB_MATH_STRICT; math <= SB_MATH_FAST; math++) {
        const time_ratio ratio = sb_ratio_of(plain, &jobs[math].timing);
        const bool holds = ratio.value >= floors[math];
        printf("| %s | %.3f | %.3f | %.2f | %.2f to %.2f | %g | %s |\n", math == SB_MATH_FAST ? "fast" : "strict",
               jobs[math].timing.ns, plain->ns, ratio.value, ratio.low, ratio.high, floors[math],
               holds ? "holds" : "MISSED");
        passed &= holds;
    }
    putchar('\n');
    return passed;
}

bool race_bodies(void)
{
    static runner runners[RUNNERS];
    runners[OURS].loop = leapfrog_over_pulling;
    runners[OURS + 1].loop = leapfrog_over_pulled;
    timed_job jobs[RUNNERS];
    bool ready = true;
    for (int i = 0; i < RUNNERS && ready; i++) {
        runner *one = &runners[i];
        jobs[i] = (timed_job){.self = one,
                              .restore = restore,
                              .run = run,
                              .items = RACE_BODIES * RACE_BODIES,
                              .min_steps = 1,
                              .max_steps = STEPS};
        ready = restore(one) == SB_OK && (one->loop || give_stepper(one, (sb_math)i) == SB_OK) &&
                run(one, STEPS) == SB_OK && agree(&one->bodies, &runners->bodies);
    }
    if (!ready)
        (void)fputs("the runs of N bodies fail, or end in different states\n", stderr);
    const bool passed =
        ready && sb_sample_jobs(jobs, RUNNERS, &(sampler_def){.seconds = 2}) == SB_OK && print_rows(jobs);
    for (int i = 0; i < OURS; i++)
        sb_stepper_destroy(runners[i].stepper);
    return passed;
}
