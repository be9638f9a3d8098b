/* The time to bring the largest final error of 4,000 orbits to a goal. After one period each is back at its start. */
#include "bench/peers/kepler.h"

#include <stdio.h>

#include <stepbench/adaptive.h>
#include <stepbench/analysis.h>

#include "analysis/internal/adaptive_run.h"
#include "bench/internal/sampler.h"
#include "bench/sampling/random.h"

enum { ORBITS = 4000, MOST_ENTRANTS = 32 };
static const double PERIOD = 2 * 3.14159265358979323846;

typedef struct entrant {
    const kepler_peer *peer; /* NULL for ours */
    bool loose;              /* a peer with -ffast-math */
    sb_stepping how;
    bool is_model;
    const sb_force *force;
    state_arrays particles;
    sb_solver *solver;
    double tolerance;
    timing timing;
} entrant;

static plane_state starts[ORBITS], ends[ORBITS];

static double *plane_array(const entrant *ours, size_t k)
{
    return state_array(&ours->particles, k < 2 ? k : (size_t)ours->particles.shape.positions + k - 2);
}

static sb_status restore(void *self)
{
    const entrant *one = self;
    memcpy(ends, starts, sizeof ends);
    for (size_t k = 0; !one->peer && k < 4; k++)
        for (size_t i = 0; i < ORBITS; i++)
            plane_array(one, k)[i] = starts[i].value[k];
    if (!one->peer)
        sb_solver_restart(one->solver, 0);
    return SB_OK;
}

static sb_status run(void *self, uint64_t runs)
{
    (void)runs; /* always 1 */
    const entrant *one = self;
    if (!one->peer)
        return sb_solver_advance(one->solver, PERIOD);
    one->peer->solve(ends, ORBITS, PERIOD, one->tolerance);
    return SB_OK;
}

/* So that a sample finds its code in the caches and its threads awake, as in a program that solves again and again. */
static sb_status warm_up(void *self)
{
    (void)restore(self);
    return run(self, 1);
}

/* NaN if it cannot run. */
static double largest_error(entrant *one)
{
    if (!one->peer) {
        const sb_stepper_def def = sb_stepper_def_of(&one->how, one->force, sb_default_stepper_def().walls);
        sb_tolerance tolerance = sb_default_tolerance();
        tolerance.rtol = tolerance.atol = one->tolerance;
        sb_solver_destroy(one->solver);
        if (sb_create_solver(&def, &tolerance, &one->particles, NULL, NULL, &one->solver) != SB_OK ||
            sb_solver_compile(one->solver, one->how.compiler) != SB_OK)
            return NAN;
    }
    if (restore(one) != SB_OK || run(one, 1) != SB_OK)
        return NAN;
    double largest = 0;
    for (size_t i = 0; i < ORBITS && !isnan(largest); i++) {
        const double x = one->peer ? ends[i].value[0] : plane_array(one, 0)[i];
        const double y = one->peer ? ends[i].value[1] : plane_array(one, 1)[i];
        const double error = hypot(x - starts[i].value[0], y - starts[i].value[1]);
        largest = error <= largest ? largest : error;
    }
    return largest;
}

/* Finds the loosest tolerance that meets the goal, to 15%, which is 2% in time. The error is about proportional to it,
 * so going down by the root of their ratio does not overshoot. */
static bool choose_tolerance(entrant *one, double goal)
{
    one->tolerance = 10 * goal;
    for (;;) {
        const double error = largest_error(one);
        if (error <= goal || isnan(error) || one->tolerance < 1e-15)
            return error <= goal;
        one->tolerance /= fmax(1.15, sqrt(error / goal));
    }
}

static const entrant *best_of(const entrant *all, size_t count, peer_kind kind)
{
    const entrant *best = NULL;
    for (const entrant *one = all; one < all + count; one++)
        if (one->peer && one->peer->kind == kind && (!best || one->timing.ns < best->timing.ns))
            best = one;
    return best;
}

static const char *name_of(const entrant *one, char name[80])
{
    if (one->peer)
        (void)snprintf(name, 80, "%s%s", one->peer->name, one->loose ? ", -ffast-math" : "");
    else
        (void)snprintf(name, 80, "%s %s%s%s", sb_isa_name(one->how.isa),
                       one->how.math == SB_MATH_FAST ? "fast" : "strict", one->is_model ? ", as a model" : "",
                       one->how.threads > 1 ? ", 2 threads" : "");
    return name;
}

static bool print_row(double goal, const entrant *ours, const entrant *other, double at_least)
{
    const time_ratio ratio = sb_ratio_of(&other->timing, &ours->timing);
    printf("| %g | %s | %.0f | %s | %.0f | %.2f | %.2f to %.2f | %.3g | %s |\n", goal, name_of(ours, (char[80]){0}),
           ours->timing.ns, name_of(other, (char[80]){0}), other->timing.ns, ratio.value, ratio.low, ratio.high,
           at_least, ratio.value >= at_least ? "holds" : "MISSED");
    return ratio.value >= at_least;
}

/* Zen 5 is AMD's first core with VP2INTERSECT. */
static bool is_zen_5(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect");
#else
    return false;
#endif
}

typedef struct floors {
    double gsl, odeint;
} floors;

/* Before Zen 5, AVX-512 has half as many units, or half their width. */
static floors floors_in_fast(sb_isa isa)
{
    return isa != SB_ISA_AVX512 ? (floors){6, 4.5} : is_zen_5() ? (floors){15, 12} : (floors){10, 7};
}

static bool print_rows(double goal, const entrant *all, size_t count)
{
    bool passed = true;
    const entrant *built_in = all;
    for (const entrant *ours = all; ours < all + count; ours++) {
        if (ours->peer)
            continue;
        const floors least = floors_in_fast(ours->how.isa);
        const double share = ours->how.math == SB_MATH_FAST ? 1 : 0.75;
        if (ours->is_model || ours->how.threads > 1) {
            passed &= print_row(goal, ours, built_in, ours->is_model ? 0.8 : 1.7);
            continue;
        }
        built_in = ours;
        passed &= print_row(goal, ours, best_of(all, count, PEER_GSL), share * least.gsl);
        passed &= print_row(goal, ours, best_of(all, count, PEER_ORDINARY_ODEINT), share * least.odeint);
    }
    return passed;
}

static bool race_to(double goal, entrant *all, size_t count)
{
    timed_job jobs[MOST_ENTRANTS];
    for (size_t i = 0; i < count; i++) {
        if (!choose_tolerance(&all[i], goal)) {
            (void)fprintf(stderr, "%s cannot run, or does not reach %g\n", name_of(&all[i], (char[80]){0}), goal);
            return false;
        }
        jobs[i] = (timed_job){.self = &all[i],
                              .open = warm_up,
                              .restore = restore,
                              .run = run,
                              .items = ORBITS,
                              .min_steps = 1,
                              .max_steps = 1};
    }
    if (sb_sample_jobs(jobs, count, &(sampler_def){.seconds = 15}) != SB_OK)
        return false;
    for (size_t i = 0; i < count; i++)
        all[i].timing = jobs[i].timing;
    return print_rows(goal, all, count);
}

/* Each built-in one is followed by those that are compared with it. */
static size_t enter_ours(entrant *all, const sb_compiler *compiler, const sb_force *model)
{
    static const sb_force central = {.kind = SB_FORCE_CENTRAL, .value = {[SB_MU] = 1}};
    size_t count = 0;
    for (sb_isa isa = SB_ISA_AVX2; isa <= SB_ISA_AVX512; isa++) {
        for (sb_math math = SB_MATH_STRICT; sb_isa_available(isa) && math <= SB_MATH_FAST; math++) {
            const sb_stepping how = {
                .method = sb_method_find("dop853"), .isa = isa, .math = math, .compiler = compiler};
            all[count++] = (entrant){.how = how, .force = &central};
            all[count++] = (entrant){.how = how, .force = model, .is_model = true};
            if (math == SB_MATH_FAST && isa == sb_best_isa()) {
                all[count] = all[count - 2];
                all[count++].how.threads = 2;
            }
        }
    }
    return count;
}

bool race_kepler(void)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < ORBITS; i++) {
        const double eccentricity = 0.1 + 0.8 * (double)i / (ORBITS - 1);
        const size_t place = (size_t)(random_unit(&seed) * (double)(i + 1));
        starts[i] = starts[place];
        starts[place] = (plane_state){{1 - eccentricity, 0, 0, sqrt((1 + eccentricity) / (1 - eccentricity))}};
    }
    const scene_def def = {.problem = &sb_model_problem,
                           .model_text = "[model]\nr = sqrt(x^2 + y^2)\nx'' = -x/r^3\ny'' = -y/r^3"};
    scene model;
    sb_compiler *compiler;
    if (sb_compiler_create(&compiler) != SB_OK || sb_scene_create(&def, &model, &(scene_error){0}) != SB_OK)
        return false;

#define BOTH_FLAVOURS(name) {.peer = &PEER_OF(name, exact)}, {.peer = &PEER_OF(name, loose), .loose = true},
    static const entrant peers[] = {KEPLER_PEERS(BOTH_FLAVOURS)};
    static entrant all[MOST_ENTRANTS];
    const sb_force force = sb_stepper_def_for(&model, 0, &(sb_stepping){0}).force;
    const size_t ours = enter_ours(all, compiler, &force);
    memcpy(all + ours, peers, sizeof peers);
    bool ready = true;
    for (size_t i = 0; i < ours; i++)
        ready &= alloc_states(&all[i].particles, shape_of_force(all[i].force), ORBITS, SB_F64) == SB_OK;

    puts(
        "| Kepler orbits, to an error of | our dop853 | ns an orbit | against | ns | ratio | 95% interval | floor | |\n"
        "|--:|---|--:|---|--:|--:|---|--:|---|");
    const bool coarse = ready && race_to(1e-6, all, ours + COUNT_OF(peers));
    const bool fine = ready && race_to(1e-9, all, ours + COUNT_OF(peers));
    for (size_t i = 0; i < ours; i++) {
        sb_solver_destroy(all[i].solver);
        free(all[i].particles.block);
    }
    sb_scene_destroy(&model);
    sb_compiler_destroy(compiler);
    return coarse && fine;
}
