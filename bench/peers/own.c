#include "bench/peers/own.h"

#include <stdio.h>

#include <stepbench/formula.h>

#include "bench/internal/machine.h"
#include "bench/peers/pair_race.h"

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
    return race_formula(golf) && holds;
}
