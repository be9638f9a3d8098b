#include "tests/cli/shell.h"

CLI_SUITE(frames);

/* Each step adds g h^2 to the last move, so the fall is faster by mean(h^2)/mean(h)^2 = (100 + 900)/2/400. */
Test(frames, position_verlet_falls_a_quarter_too_fast)
{
    const outcome run = SUCCEED("stepbench run \"$SOURCE/examples/uneven-frames.ini\" --format csv");
    EXPECT_NEAR(number(run, "method=stormer,step=1", "t"), 0.01, 1e-17);
    EXPECT_NEAR(100 - number(run, "method=stormer,step=200", "y"), 1.25 * 9.81 * 16 / 2, 1e-9);
    EXPECT_NEAR(100 - number(run, "method=velocity-verlet,step=200", "y"), 9.81 * 16 / 2, 1e-9);
    const outcome orders = SUCCEED("stepbench converge \"$SOURCE/examples/uneven-frames.ini\" --format csv");
    cr_expect_str_eq(cell(orders, "method=stormer", "verdict"), "wrong-limit");
    cr_expect_str_eq(cell(orders, "method=velocity-verlet", "verdict"), "exact");
}

/* After frames of 1 and 3 the last move is -4 - 72, and v = -76/3 - 12. The cut step starts afresh from those, even
 * when it is as long as the frame before. */
Test(frames, start_runs_before_a_cut_step_and_no_other)
{
    const char *const run = "stepbench run drop --set y=0,gy=-8 --frames 1s,3s,5s --t-end 7 --format csv";
    const double y = -80 + 3 * (-76.0 / 3 - 12) - 4 * 9;
    EXPECT_NEAR(number(SUCCEED("%s --method stormer", run), "last", "y"), y, 1e-12);
    EXPECT_NEAR(number(SUCCEED("%s --method stormer --stop 'y > 1'", run), "last", "y"), y, 1e-12);
    EXPECT_NEAR(number(SUCCEED("%s --plugin \"$SOURCE/examples/plugins/position_verlet.c\"", run), "last", "y"), y,
                1e-12);
}

Test(frames, a_file_keeps_its_lengths_if_it_has_a_unit)
{
    SUCCEED("mkdir game && printf 'n,dt (ms)\\n1,10\\n2,30\\n' >game/ms.csv && printf '10\\n30\\n' >bare.txt");
    write_text("game/s.ini", "[scenario]\nproblem = drop\nframes = ms.csv\nsteps = 3\n");
    EXPECT_NEAR(number(SUCCEED("stepbench run game/s.ini --format csv"), "last", "t"), 0.05, 1e-16);
    EXPECT_NEAR(number(SUCCEED("stepbench run game/s.ini --dt 2 --format csv"), "last", "t"), 5, 1e-14);
    const outcome bare = SUCCEED("stepbench run drop --frames bare.txt --steps 1 --format csv");
    EXPECT_NEAR(number(bare, "last", "t"), 1.0 / 120, 1e-17);
    EXPECT_HAS(bare.err, "no unit");
    SUCCEED("stepbench check drop drag --method euler --frames <(cat game/ms.csv)");
}

Test(frames, bad_ones_are_refused)
{
    SUCCEED("printf 'cpu frame time,gpu frame time\\n1,2\\n' >two.csv");
    const char *const cases[][2] = {{"1,0", "'0'"},
                                    {"1,3ms", "unit"},
                                    {"''", "--frames"},
                                    {"1,1e10", "limit"},
                                    {"none.csv", "none.csv"},
                                    {"two.csv", "--frame-column"},
                                    {"1,3 --frame-column dt", "--frames FILE"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench run --frames %s", cases[i][0]), 2, cases[i][1]);
    SUCCEED("stepbench run --frames two.csv --frame-column 'gpu frame time' --steps 1");
    expect_refusal(shell("stepbench converge drop --frames 1,3 --exec 'true {dt}'"), 2, "{frames}");
}

Test(frames, a_program_gets_each_length)
{
    write_text("fall.awk", "BEGIN { y = 100; print \"t y\"; print 0, y }\n"
                           "{ y += v*$1; v -= 9.81*$1; t += $1; printf \"%.17g %.17g\\n\", t, y }\n");
    const outcome run = SUCCEED(
        "stepbench converge drop --frames 1,3 --dt 0.5 --t-end 1.5 --exec 'awk -f fall.awk {frames}' --format csv");
    EXPECT_NEAR(number(run, "first", "final_error"), 9.81 / 2 * (0.25 * 0.25 * 3 + 0.75 * 0.75), 1e-12);
}

Test(frames, hitches_in_a_capture_do_not_hide_the_order)
{
    SUCCEED("awk 'BEGIN { for (i = 1; i <= 3000; i++) print i %% 173 ? 16 + sin(i) : 300 }' >capture.txt");
    SUCCEED("stepbench check --method euler,verlet,ab2,rk4,dop853 --frames capture.txt");
    const outcome ladder = SUCCEED("stepbench converge drag --method euler --frames capture.txt --format csv");
    const outcome one = SUCCEED("stepbench converge drag --method euler --frames capture.txt --dt 1/64 --format csv");
    cr_expect_str_eq(cell(ladder, "dt=0.015625", "error"), cell(one, "first", "error"));
}

Test(frames, a_baseline_is_tied_to_its_frames)
{
    const char *const run = "stepbench check drop --method euler --baseline b.json";
    SUCCEED("%s --frames 1,3 --update && %s --frames 10,30", run, run);
    expect_refusal(shell("%s --frames 1,2", run), 2, "frames was");
    expect_refusal(shell("%s", run), 2, "frames was");
}
