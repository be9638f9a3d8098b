#include <complex.h>

#include "tests/cli/shell.h"

CLI_SUITE(advise);

/* Under gravity alone, Euler's error at t is g t h/2: here 20 h. */
Test(advise, the_step_is_near_the_longest_that_will_do)
{
    const outcome run = SUCCEED("stepbench advise drop --set gy=-10 --method euler,trapezoid --precision f64 "
                                "--tolerance 0.013 --particles 256 --format csv");
    cr_expect_str_eq(cell(run, "first", "method"), "trapezoid");
    cr_expect_eq(number(run, "first", "dt"), 4);
    const double dt = number(run, "method=euler", "dt");
    cr_expect(dt <= 0.013 / 20 * 1.0001 && dt > 0.9 * 0.013 / 20, "%g", dt);
    EXPECT_NEAR(number(run, "last", "cost_ns"),
                number(run, "last", "ns_per_particle_step") * number(run, "last", "steps"), 1e-6);
}

Test(advise, a_tick_is_kept_and_divided)
{
    const outcome run = SUCCEED("stepbench advise drop --set gy=-10 --method euler --precision f64 --dt 50hz "
                                "--tolerance 0.031 --particles 256 --format csv");
    cr_expect_eq(number(run, "first", "substeps"), 13); /* 20 * 0.02 / 0.031 = 12.9 */
    EXPECT_NEAR(number(run, "first", "dt"), 0.02 / 13, 1e-18);
}

Test(advise, a_budget_ranks_by_error_and_is_kept)
{
    const outcome run = SUCCEED("stepbench advise orbit --method euler,rk4 --precision f64 --budget 1s --particles 64 "
                                "--dt 0.1 --max-steps 4000 --format csv");
    cr_expect_str_eq(cell(run, "first", "method"), "rk4");
    cr_expect_leq(number(run, "first", "tick_ns"), 1e9);
    cr_expect_leq(number(run, "last", "steps"), 4000);
    expect_refusal(shell("stepbench advise --method rk4 --budget 1ns --particles 256"), 1, "budget");
}

Test(advise, the_text_leads_with_a_sentence_and_names_what_falls_short)
{
    const outcome run = SUCCEED("stepbench advise spring --method euler,rk4 --tolerance 1e-9 --particles 256");
    cr_expect_eq(strncmp(run.out, "Use rk4 in f64", 14), 0, "%s", run.out);
    EXPECT_HAS(run.out, "estimated");
    EXPECT_HAS(run.out, "--max-steps");
    EXPECT_HAS(run.out, "Round-off takes over first");
    expect_refusal(shell("stepbench advise spring --method euler --tolerance 1e-9 --particles 256"), 1, "tolerance");
}

Test(advise, a_report_is_whole_and_keeps_names_as_text)
{
    write_text("<b>&\"x'.ini", "[scenario]\nproblem = spring\nmethod = euler, rk4\nparticles = 256\n");
    SUCCEED("stepbench report ./*.ini --out 'deep/my report'");
    const char *page = SUCCEED("cat deep/*/index.html").out;
    EXPECT_HAS(page, "&lt;b&gt;&amp;&#34;x&#39;: accuracy");
    EXPECT_LACKS(page, "<b>");
    EXPECT_LACKS(page, "http");
    EXPECT_HAS(page, "divides the error of rk4 by 16");
    SUCCEED(
        "cd deep/*/ && for name in $(grep -o 'href=\"[^\"]*' index.html | cut -c7-); do test -s $name || exit; done;"
        "test $(grep -c 'base64,' index.html) = 6 && grep -o 'base64,[^\"]*' index.html | cut -c8- |"
        "while read -r image; do base64 -d <<<$image | xmllint --noout - || exit; done");
    expect_refusal(shell("touch file && stepbench report --out file/report"), 3, "file/report");
}

/* The plug-in says which dt it was timed at: only a timing steps 77 particles together. */
Test(advise, between_walls_a_budget_is_timed_at_the_advised_dt)
{
    const outcome run = SUCCEED(
        "stepbench new method | sed 's/^#include.*/&\\n#include <stdio.h>/; s/return sb_each_body/static double said; "
        "if (particles->particles.count == 77 \\&\\& said != particles->h) printf(\"timed %%g\\\\n\", said = "
        "particles->h); &/' "
        ">m.c && stepbench advise bounce --plugin m.c --precision f64 --budget 10s --particles 77 --dt 0.1 --t-end 10 "
        "--max-steps 1600 --format csv");
    cr_expect_eq(number(run, "first", "substeps"), 16);
    EXPECT_HAS(run.err, "timed 0.00625\n");
}

/* A step of 10 s lands near the true end of a motion that has died away, having leapt over all of it. */
Test(advise, steps_shorter_than_the_advised_one_pass_too)
{
    const char *const problems[] = {"spring --set k=9000,c=30 --method backward-euler",
                                    "drag --set c=80 --method box2d-v2"};
    for (size_t i = 0; i < 2; i++) {
        const double dt = number(
            SUCCEED("stepbench advise %s --tolerance 0.02 --precision f64 --particles 64 --format csv", problems[i]),
            "first", "dt");
        const outcome run = SUCCEED("stepbench converge %s --format csv --dt %.17g,%.17g,%.17g,%.17g", problems[i], dt,
                                    dt * 0.81, dt * 0.37, dt * 0.06);
        cr_assert_eq(row_count(run), 4);
        for (size_t row = 0; row < 4; row++)
            cr_expect_leq(strtod(cell_at(run, row, "error"), NULL), 0.02, "%s, row %zu", problems[i], row);
    }
}

Test(advise, a_method_that_is_exact_is_advised_at_any_step)
{
    const outcome run = SUCCEED("stepbench advise bounce --method verlet --tolerance 1e-3 --particles 64");
    EXPECT_HAS(run.out, "at any step");
    EXPECT_LACKS(run.out, "dt = 5");
}

Test(advise, tolerances_tighter_than_the_advised_one_pass_too)
{
    const char *problem = "orbit --set ecc=0.93";
    const outcome advised = SUCCEED("stepbench advise %s --method dopri5 --adaptive --precision f64 --tolerance 3e-4 "
                                    "--particles 64 --max-steps 3000 --format csv",
                                    problem);
    cr_assert_eq(row_count(advised), 2);
    const size_t adaptive = *cell_at(advised, 0, "rtol") ? 0 : 1;
    cr_expect_str_empty(cell_at(advised, adaptive, "dt"));
    cr_expect_str_empty(cell_at(advised, 1 - adaptive, "rtol"));
    const double rtol = strtod(cell_at(advised, adaptive, "rtol"), NULL);
    const outcome run = SUCCEED("stepbench converge %s --method dopri5 --format csv --rtol %g,%g,%g,%g,%g", problem,
                                rtol, rtol * 0.71, rtol * 0.33, rtol * 0.02, rtol * 3);
    cr_expect_eq(strtod(cell_at(run, 0, "error"), NULL), strtod(cell_at(advised, adaptive, "error"), NULL));
    for (size_t row = 0; row < 4; row++)
        cr_expect_leq(strtod(cell_at(run, row, "error"), NULL), 3e-4, "row %zu", row);
    cr_expect_gt(strtod(cell_at(run, 4, "error"), NULL), 3e-4);
}

Test(advise, adaptive_steps_are_suggested_only_where_they_help)
{
    const char *rest = "--method rk4,tsit5 --precision f64 --tolerance 1e-5 --particles 64";
    EXPECT_HAS(SUCCEED("stepbench advise orbit --set ecc=0.95 %s", rest).out, "Add --adaptive");
    EXPECT_LACKS(SUCCEED("stepbench advise orbit --set ecc=0 %s", rest).out, "--adaptive");
}

Test(advise, adaptive_steps_are_refused_where_they_cannot_be_taken)
{
    expect_refusal(shell("stepbench advise --tolerance 1e-3 --adaptive --dt 60hz"), 2, "--dt");
    expect_refusal(shell("stepbench advise --budget 1ms --adaptive"), 2, "--budget");
    expect_refusal(shell("stepbench advise --tolerance 1e-3 --adaptive --method rk4"), 2, "dop853");
    expect_refusal(shell("stepbench advise --tolerance 1e-3 --adaptive --snap 0.1"), 2, "--adaptive");
    expect_refusal(shell("stepbench advise --tolerance 1e-3 --atol 1e-9"), 2, "--adaptive");
}

/* Verlet's error on this spring is about t h^2/24, so it needs 190,000 steps, where rk4 needs under 2,000. */
Test(advise, a_long_search_is_dropped_unless_its_method_is_named)
{
    const char *command =
        "stepbench advise spring --set k=1,c=0,x=1,vx=0 --t-end 10 --tolerance 1e-9 --precision f64 --particles 64";
    const outcome run = SUCCEED("%s --format csv", command);
    EXPECT_HAS(run.out, "\nrk4,");
    EXPECT_LACKS(run.out, "velocity-verlet");
    cr_assert(strstr(run.err, "Too slow to win"));
    EXPECT_HAS(strstr(run.err, "Too slow to win"), "velocity-verlet");
    cr_expect_gt(number(SUCCEED("%s --method rk4,verlet --format csv", command), "method=velocity-verlet", "steps"),
                 1e5);
}

/* A near pass is not followed by any run of a few thousand steps, so the searches are screened. */
Test(advise, screening_keeps_the_step_that_a_full_search_finds)
{
    const char *command = "stepbench advise orbit --set ecc=0.98 --tolerance 1e-4 --precision f64 --particles 64 "
                          "--format csv";
    const outcome screened = SUCCEED("%s", command);
    const outcome full = SUCCEED("%s --method dopri5,heun", command);
    cr_expect_gt(number(full, "method=dopri5", "steps"), 8192);
    cr_expect_eq(number(screened, "method=dopri5", "dt"), number(full, "method=dopri5", "dt"));
    EXPECT_LACKS(screened.out, "heun");
    cr_assert(strstr(screened.err, "Too slow to win"));
    EXPECT_HAS(strstr(screened.err, "Too slow to win"), "heun");
}

/* Leapfrog does not reach the tolerance within the steps allowed, so it is in the figure but not in the ranking. */
Test(advise, a_report_draws_every_method_and_gives_the_points)
{
    SUCCEED("stepbench report orbit --method rk4,leapfrog --t-end 40 --max-steps 6000 --particles 64 --out r");
    const outcome work = SUCCEED("cat r/work.csv");
    const outcome again = SUCCEED("stepbench converge orbit --method leapfrog --t-end 40 --dt %.17g --format csv",
                                  number(work, "method=leapfrog", "dt"));
    cr_expect_eq(number(again, "first", "error"), number(work, "method=leapfrog", "error"));
    EXPECT_LACKS(SUCCEED("cat r/advice.csv").out, "leapfrog");

    /* On the outline of rk4's region, its polynomial has the size 1. */
    const outcome regions = SUCCEED("cat r/stability.csv");
    const double complex z =
        number(regions, "method=rk4", "real") + number(regions, "method=rk4", "imaginary") * (double complex)I;
    EXPECT_NEAR(cabs(1 + z * (1 + z / 2 * (1 + z / 3 * (1 + z / 4)))), 1, 0.01);
}
