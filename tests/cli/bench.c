/* What bench says, never how fast it is. */
#include "tests/cli/shell.h"

CLI_SUITE(bench);

Test(bench, lists_sweep_every_combination)
{
    const outcome run =
        SUCCEED("stepbench bench golf --method heun --particles 70,0.2k --precision f64,f32 --isa scalar "
                "--layout soa,aos --format csv");
    cr_expect_eq(row_count(run), 8);
    cr_expect_str_eq(cell(run, "particles=200,precision=f32,layout=aos", "isa"), "scalar");
    cr_expect_gt(number(run, "particles=70,precision=f64,layout=soa", "ns_per_particle_step"), 0);
    cr_expect_geq(number(run, "last", "spread_pct"), 0);
}

Test(bench, json_has_the_samples_and_the_machine)
{
    SUCCEED("stepbench bench --method euler --against heun --roofline --particles 300 --format json | python3 -c '\n"
            "import json, statistics, sys\n"
            "all = json.load(sys.stdin)\n"
            "row, other = all[\"rows\"]\n"
            "assert all[\"cpu\"] and all[\"compiler\"] and \"-ffp-contract=off\" in all[\"flags\"]\n"
            "assert statistics.median(row[\"samples\"]) == row[\"ns_per_particle_step\"]\n"
            "assert row[\"ratio\"] == statistics.median(a / b for a, b in zip(row[\"samples\"], other[\"samples\"]))\n"
            "assert row[\"ratio_low\"] < row[\"ratio\"] < row[\"ratio_high\"] and other[\"ratio\"] == 1\n"
            "bound = max(row[name + \"_ns\"] for name in (\"arithmetic\", \"divider\", \"memory\"))\n"
            "assert bound == row[row[\"limit\"] + \"_ns\"] and row[\"divider_ns\"] == 0\n"
            "assert abs(row[\"limit_pct\"] * row[\"ns_per_particle_step\"] / bound - 100) < 1e-9'");
}

/* Rows with the same threads share their probes, so their limits are equal to the last digit. */
Test(bench, the_roofline_is_that_of_the_threads_that_ran)
{
    SUCCEED("stepbench bench --method rk4 --roofline --particles 8 --threads 1,2 --format json | python3 -c '\n"
            "import json, sys\n"
            "one, two = json.load(sys.stdin)[\"rows\"]\n"
            "assert two[\"threads\"] == 1 and two[\"arithmetic_ns\"] == one[\"arithmetic_ns\"] > 0'");
}

Test(bench, untrustworthy_states_get_a_warning)
{
    EXPECT_HAS(SUCCEED("stepbench bench spring --method euler --set k=1e30 --particles 64").err, "non-finite");
    EXPECT_HAS(
        SUCCEED("stepbench bench drag --method euler --precision f32 --set gy=0,vx=1e-40,vy=0 --particles 64").err,
        "subnormal");
}

Test(bench, what_cannot_be_timed_is_refused)
{
    expect_refusal(shell("stepbench bench --particles 9000M"), 2, "memory");
    expect_refusal(shell("stepbench bench bounce --layout aos"), 2, "aos");
    expect_refusal(shell("stepbench bench --method gsl-rk4 --precision f32"), 2, "f32");
}

Test(bench, says_why_a_row_is_not_on_the_fast_path)
{
    const char *const cases[][2] = {{"drag --method rk4", ""},
                                    {"drag --method gsl-rk4", "gsl"},
                                    {"figure-eight --method backward-euler", "careful-solver"},
                                    {"bounce --set y=0.001 --t-end 0.1 --method rk4", "impacts"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome run = SUCCEED("stepbench bench %s --particles 64 --format csv", cases[i][0]);
        cr_expect_str_eq(cell(run, "first", "slow_path"), cases[i][1], "%s", cases[i][0]);
        cr_expect_eq(strstr(run.err, "not on the fast path") != NULL, i > 0, "%s", run.err);
    }
}

/* Backward Euler loses energy, and spirals into the centre. */
Test(bench, times_the_steps_before_a_solve_fails)
{
    const outcome run = SUCCEED("stepbench bench orbit --method backward-euler --particles 64 --format csv");
    cr_expect_gt(number(run, "first", "ns_per_particle_step"), 0);
    cr_expect(strstr(run.err, "only the steps before"), "%s", run.err);
}
