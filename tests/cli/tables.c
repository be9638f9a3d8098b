/* Tables as a person sees them in a terminal. */
#include "tests/cli/shell.h"

CLI_SUITE(tables);

/* Under gravity alone, Euler's error is proportional to dt. */
Test(tables, converge_shows_each_slope_and_one_verdict)
{
    const char *command = "stepbench converge drop --method euler --t-end 2 --dt 0.5,0.25,0.05";
    cr_expect_str_eq(SUCCEED("%s | awk '$1 == \"euler\" && NF == 8 { print $6 }'", command).out, "1.00\n1.00\n");
    cr_expect_str_eq(SUCCEED("%s | grep -c converges", command).out, "1\n");
    EXPECT_LACKS(SUCCEED("%s --format csv", command).out, "slope");
}

/* RK4 is stable on this spring below dt = 0.14. */
Test(tables, a_row_that_blows_up_says_so_and_has_no_slope)
{
    const outcome run = SUCCEED("stepbench converge spring --set k=400 --method rk4 --dt 0.5,0.25,0.01,0.005 | "
                                "grep '^rk4 *0' | grep -n 'blows up' | cut -c1");
    cr_expect_str_eq(run.out, "1\n2\n");
}

Test(tables, common_ones_fit_80_columns_in_one_piece)
{
    const char *const commands[] = {"compare drop --set y=0,vy=13,gy=-31 --t-end 0.9 --dt 30hz,144hz --particles 64",
                                    "compare --particles 64", "converge orbit --dt 0.001,0.0005"};
    for (size_t i = 0; i < 3; i++) {
        const outcome run = SUCCEED("stepbench %s | grep -E '^(method|semi-implicit-euler)  ' >rows && "
                                    "grep -c '^method.*error' rows && grep -c 'spread' rows; awk 'length > 80' rows",
                                    commands[i]);
        cr_expect_str_eq(run.out, i == 1 ? "1\n1\n" : "1\n0\n", "%s", commands[i]);
    }
}

Test(tables, a_time_with_an_exponent_keeps_its_digits)
{
    EXPECT_HAS(SUCCEED("stepbench run drop --t-end '365.25*86400' --dt '365.25*86400'").out, " 1 3.15576e+07 ");
}
