/* Times our methods beside the peers', and prints the ratios as Markdown.
 * Exits with 1 if the end states disagree, or a floor is missed by a kernel that is not near its hardware limit. */
#include <stdio.h>

#include "bench/internal/machine.h"
#include "bench/peers/bodies_race.h"
#include "bench/peers/kepler.h"
#include "bench/peers/lorenz.h"
#include "bench/peers/own.h"
#include "bench/peers/threads_race.h"
#include "bench/peers/walls_race.h"

typedef struct floor_rule {
    sb_math math;
    peer_kind against;
    double at_least[2]; /* on drag, and on the forces with a root; 0 for none */
} floor_rule;

static const floor_rule small_floors[] = {
    {SB_MATH_FAST, PEER_PACKED_ODEINT, {1.1, 1.3}},
    {SB_MATH_STRICT, PEER_ORDINARY_ODEINT, {2, 2}},
    {SB_MATH_STRICT, PEER_GSL, {7, 7}},
    {SB_MATH_STRICT, PEER_PLAIN, {0, 0}},
};
static const floor_rule large_floor = {SB_MATH_FAST, PEER_PACKED_ODEINT, {1.3, 1.3}};

static bool print_row(const char *raced, const candidate *ours, const char *label, const char *peer_name,
                      const timing *theirs, double at_least)
{
    const time_ratio ratio = sb_ratio_of(theirs, &ours->timing);
    const bool holds = ratio.value >= at_least;
    const char *verdict = at_least == 0 ? "no floor" : verdict_on(holds, &ours->roof);
    printf("| %s | %zu | %s | %.2f | %s | %.2f | %.2f | %.2f to %.2f | %g | %s | %.0f | %s |\n", raced, ours->particles,
           label, ours->timing.ns, peer_name, theirs->ns, ratio.value, ratio.low, ratio.high, at_least,
           limit_name(ours->roof.binding), ours->roof.share_pct, verdict);
    return holds || near_limit(&ours->roof);
}

static bool compare(const race_problem *raced, size_t particles, const floor_rule *floors, size_t floor_count)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < floor_count; i++)
        kinds |= 1U << floors[i].against;
    race_result result;
    if (!race_peers(raced, particles, kinds, &result))
        return false;
    bool passed = true;
    for (const floor_rule *rule = floors; rule < floors + floor_count; rule++) {
        const rival *best = &result.best[rule->against];
        passed &= print_row(raced->name, &result.ours[rule->math], rule->math == SB_MATH_FAST ? "fast" : "strict",
                            best->name, &best->timing, rule->at_least[raced->force.kind != SB_FORCE_LINEAR_DRAG]);
    }
    return passed;
}

static const race_problem problems[] = {
    {"drag", {.kind = SB_FORCE_LINEAR_DRAG, .value = {[SB_GY] = -9.81, [SB_C] = 0.5}}, {{0}, {20, 20, 0}}},
    {"golf", {.kind = SB_FORCE_QUADRATIC_DRAG, .value = {[SB_GY] = -9.81, [SB_C] = 0.005}}, {{0}, {60, 25, 0}}},
    {"orbit", {.kind = SB_FORCE_CENTRAL, .value = {[SB_MU] = 1}}, {{0.4, 0, 0}, {0, 2, 0}}},
};

static bool race_rk4(void)
{
    puts("| problem | particles | ours | ns | fastest peer of its kind | ns | ratio | 95% interval | floor | "
         "our limit | % of it | |\n|---|--:|---|--:|---|--:|--:|---|--:|---|--:|---|");
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        passed &= compare(&problems[i], 4000, small_floors, COUNT_OF(small_floors));
        passed &= compare(&problems[i], 1000000, &large_floor, 1);
    }
    return passed;
}

static bool race_variants(void)
{
    return race_own_variants(&problems[0]);
}

static bool race_orbits_on_threads(void)
{
    return race_threads(&problems[2]);
}

static bool race_drag_between_walls(void)
{
    return race_walls(&problems[0]);
}

static const struct {
    const char *name;
    bool (*run)(void);
} races[] = {{"rk4", race_rk4},
             {"kepler", race_kepler},
             {"lorenz", race_lorenz},
             {"bodies", race_bodies},
             {"variants", race_variants},
             {"walls", race_drag_between_walls},
             {"threads", race_orbits_on_threads}};

int main(int argc, char **argv)
{
    unsigned wanted = 0;
    for (int i = 1; i < argc; i++) {
        size_t k = 0;
        while (k < COUNT_OF(races) && strcmp(argv[i], races[k].name) != 0)
            k++;
        if (k == COUNT_OF(races)) {
            (void)fprintf(stderr, "there is no race '%s'; scripts/peers lists them\n", argv[i]);
            return 2;
        }
        wanted |= 1U << k;
    }
    const machine here = describe_machine();
    printf("%s, %s. Times are ns per particle-step, unless a table says otherwise. A ratio is the peer's time over "
           "ours.\n",
           here.cpu, here.compiler);
    bool passed = true;
    for (size_t k = 0; k < COUNT_OF(races); k++) {
        if (wanted == 0 || wanted >> k & 1U) {
            putchar('\n');
            passed &= races[k].run();
        }
    }
    return passed ? 0 : 1;
}
