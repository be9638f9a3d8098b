#include "bench/peers/own.h"

#include <stdio.h>

#include <stepbench/formula.h>

#include "bench/peers/pair_race.h"

/* The places of the parameters that only the skydiver and the cyclotron have. */
enum { C_OPEN = SB_MU + 1, T_OPEN, FIELD, PARAMETERS };

/* A problem's force, and the same as a user would type it. */
typedef struct spelling {
    const char *problem, *force;
    double value[PARAMETERS];
    sb_state start;
    const char *text[3];
} spelling;

#define OVER_CUBE(square) "/((" square ")*sqrt(" square "))"
#define FROM_EARTH OVER_CUBE("(x + mu)^2 + y^2 + z^2")
#define FROM_MOON OVER_CUBE("(x - 1 + mu)^2 + y^2 + z^2")
#define RATE "if(t >= t_open, c_open, c)"
static const spelling golf = {"golf",
                              "quadratic-drag",
                              {[SB_GY] = -9.81, [SB_C] = 0.005},
                              {{0}, {60, 25, 0}},
                              {"-c*speed*vx", "gy - c*speed*vy", "-c*speed*vz"}};
static const spelling compiled_forces[] = {
    {"skydiver",
     "skydiver",
     {[SB_GY] = -9.81, [SB_C] = 0.18, [C_OPEN] = 2, [T_OPEN] = 2},
     {{0, 1000, 0}, {1, 1, 1}},
     {"gx - " RATE "*(vx - wx)", "gy - " RATE "*(vy - wy)", "gz - " RATE "*(vz - wz)"}},
    {"cyclotron", "cyclotron", {[FIELD] = 1}, {{1, 0, 0}, {0, -1, 0.1}}, {"field*vy", "-field*vx", "0"}},
    {"arenstorf",
     "arenstorf",
     {[SB_MU] = 0.0123},
     {{0.5, 0.8, 0}, {0.01, 0.01, 0}},
     {"x + 2*vy - (1 - mu)*(x + mu)" FROM_EARTH " - mu*(x - 1 + mu)" FROM_MOON,
      "y - 2*vx - (1 - mu)*y" FROM_EARTH " - mu*y" FROM_MOON, "-(1 - mu)*z" FROM_EARTH " - mu*z" FROM_MOON}}};

/* A bound is on the built-in force's time over the formula's, as in race_pair. */
static bool race_spelling(const spelling *one, const sb_compiler *compiler, double bound)
{
    static const char *const names[PARAMETERS] = {"gx", "gy", "gz",    "wx", "wy",     "wz",     "c",
                                                  "k",  "f",  "omega", "mu", "c_open", "t_open", "field"};
    race_problem raced = {.name = one->problem, .start = one->start};
    sb_formula *formula;
    if (sb_force_find(one->force, &raced.force) != SB_OK ||
        sb_formula_create(one->text, names, PARAMETERS, &formula, NULL) != SB_OK)
        return false;
    memcpy(raced.force.value, one->value, sizeof one->value);
    runner built_in = runner_for(&raced, "rk4", 4000);
    built_in.entry.how.compiler = compiler;
    runner spelt = built_in;
    spelt.load.force.kind = SB_FORCE_FORMULA;
    spelt.load.force.formula = formula;
    char label[100];
    (void)snprintf(label, sizeof label, "the built-in force over a formula: rk4, %s, 4000", one->problem);
    const bool holds = race_pair(label, built_in, spelt, bound);
    sb_formula_destroy(formula);
    return holds;
}

/* A formula has 0.8 of a built-in kernel's speed, and a problem without one has 0.8 of a formula's. */
static bool race_formulas(void)
{
    sb_compiler *compiler;
    if (sb_compiler_create(&compiler) != SB_OK)
        return false;
    bool holds = race_spelling(&golf, compiler, 0.8);
    for (size_t i = 0; i < COUNT_OF(compiled_forces); i++)
        holds &= race_spelling(&compiled_forces[i], compiler, -1.25);
    sb_compiler_destroy(compiler);
    return holds;
}

bool race_own_variants(const race_problem *drag)
{
    puts("| our own variants | ns | over ns | ratio | 95% interval | bound | |\n|---|--:|--:|--:|---|---|---|");
    runner changed = runner_for(drag, "rk4", 4000);
    changed.entry.how.isa = SB_ISA_SCALAR;
    bool holds = race_pair("scalar over the default ISA: rk4, drag, 4000", changed, runner_for(drag, "rk4", 4000), 3);

    changed = runner_for(drag, "semi-implicit-euler", 1000000);
    changed.entry.how.mode = SB_MODE_BATCH;
    holds &= race_pair("frame over batch: semi-implicit-euler, drag, 1M",
                       runner_for(drag, "semi-implicit-euler", 1000000), changed, 3);
    return race_formulas() && holds;
}
