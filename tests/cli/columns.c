/* The numbers that compare and report derive from a run, where the methods have closed forms. */
#include "tests/cli/shell.h"

CLI_SUITE(columns);

/* Under a constant a, Euler's method falls short of the parabola by a h t/2. */
Test(columns, compare_gives_where_each_run_ends)
{
    const outcome run = SUCCEED("stepbench compare drop --method euler --dt 1/4,1/8 --t-end 2 "
                                "--set x=1,vx=3,y=20,gy=-8 --particles 64 --format csv");
    EXPECT_NEAR(number(run, "dt=0.25", "end_x"), 7, 1e-13);
    EXPECT_NEAR(number(run, "dt=0.25", "end_y"), 4 + 2, 1e-13);
    EXPECT_NEAR(number(run, "dt=0.25", "error"), 2, 1e-13);
    EXPECT_NEAR(number(run, "dt=0.125", "end_y"), 4 + 1, 1e-13);
    EXPECT_NEAR(number(run, "dt=0.125", "error"), 1, 1e-13);
}

/* On the unit spring, each of Euler's steps multiplies the energy by 1 + h^2. */
Test(columns, a_report_gives_the_energy_beside_the_true_one)
{
    const outcome run = SUCCEED("stepbench report spring --method euler --dt 0.25 --t-end 2 --particles 64 --out out "
                                ">/dev/null && cat out/energy.csv");
    cr_assert_eq(row_count(run), 9);
    for (size_t step = 0; step <= 8; step++) {
        EXPECT_NEAR(strtod(cell_at(run, step, "energy"), NULL), pow(1.0625, step) / 2, 1e-14);
        EXPECT_NEAR(strtod(cell_at(run, step, "true_energy"), NULL), 0.5, 1e-14);
    }
}
