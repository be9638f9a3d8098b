#include "tests/cli/shell.h"

CLI_SUITE(converge);

/* On x'' = -x, Euler multiplies x + i v by 1 - i h, and so the energy by 1 + h^2. */
Test(converge, errors_are_what_the_definitions_say)
{
    const double h = 0.04;
    double largest = 0;
    double last = 0;
    for (int n = 0; n <= 200; n++)
        largest = fmax(largest, last = fabs(pow(1 + h * h, n / 2.0) * cos(n * atan(h)) - cos(n * h)));
    const outcome run =
        SUCCEED("stepbench converge spring --method euler,dopri5,verlet --dt 25hz --t-end 8 --format csv");
    EXPECT_NEAR(number(run, "method=euler", "error"), largest, 1e-13);
    EXPECT_NEAR(number(run, "method=euler", "final_error"), last, 1e-13);
    EXPECT_NEAR(number(run, "method=euler", "energy_error"), (pow(1 + h * h, 200) - 1) / 2, 1e-13);
    cr_expect_eq(number(run, "method=dopri5", "force_evals"), 1200);
    cr_expect_eq(number(run, "method=velocity-verlet", "force_evals"), 201);
    cr_expect_str_eq(cell(run, "first", "order"), "");
    cr_expect_str_eq(cell(run, "first", "verdict"), "inconclusive");
}

Test(converge, every_method_has_its_declared_order)
{
    const outcome run = SUCCEED(
        "stepbench check drop drag golf spring orbit pendulum cyclotron figure-eight --method all --format csv");
    cr_expect_eq(row_count(run), 8 * 28);
    EXPECT_NEAR(number(run, "method=pefrl,problem=pendulum", "value"), 4, 0.1);
    EXPECT_NEAR(number(run, "method=pefrl,problem=cyclotron", "value"), 1, 0.1);
    EXPECT_NEAR(number(run, "method=yoshida6,problem=orbit", "value"), 6, 0.1);
    cr_expect_str_eq(cell(run, "method=trapezoid,problem=drop", "verdict"), "exact");
}

Test(converge, the_order_does_not_depend_on_the_units)
{
    const double plain = number(SUCCEED("stepbench converge spring --method rk3 --format csv"), "first", "order");
    const outcome tiny =
        SUCCEED("stepbench converge spring --method rk3 --set x=3e-18,k=1e14 --t-end 1e-6 --format csv");
    EXPECT_NEAR(plain, 3, 0.05);
    EXPECT_NEAR(number(tiny, "first", "order"), plain, 0.01);
}

Test(converge, an_unstable_coarse_end_is_left_out_of_the_fit)
{
    const outcome run = SUCCEED("stepbench converge spring --method rk4 --set k=4e4 --format csv");
    cr_expect_gt(number(run, "first", "error"), 1e10);
    EXPECT_NEAR(number(run, "first", "order"), 4, 0.1);
}

Test(converge, round_off_does_not_bend_the_fit_in_f32)
{
    const outcome run = SUCCEED("stepbench converge drag --precision f32 --format csv");
    EXPECT_NEAR(number(run, "method=euler-richardson", "order"), 2, 0.1);
    EXPECT_NEAR(number(run, "method=rk4", "order"), 4, 0.3);
}

Test(converge, a_jump_in_the_force_leaves_first_order)
{
    const outcome run = SUCCEED("stepbench converge skydiver --set t_open=6.17 --method midpoint --format csv");
    EXPECT_NEAR(number(run, "first", "order"), 1, 0.25);
}

Test(converge, verdicts_name_what_went_wrong)
{
    const outcome blown =
        SUCCEED("stepbench converge spring --method euler --set k=1e9 --dt 0.2,0.1 --t-end 50 --format csv");
    cr_expect_str_eq(cell(blown, "last", "verdict"), "unstable");
    cr_expect_str_eq(cell(blown, "last", "error"), "inf");
    cr_expect_str_eq(cell(SUCCEED("stepbench converge cannon --snap 1 --method rk4 --format csv"), "first", "verdict"),
                     "wrong-limit");
    /* Round-off at the chosen dt alone does not make a method exact. */
    cr_expect_str_eq(cell(SUCCEED("stepbench converge drag --method rk4 --dt 1e-4 --format csv"), "first", "verdict"),
                     "inconclusive");
}

Test(converge, compare_shows_how_the_apex_moves_with_the_rate)
{
    const outcome run = SUCCEED("stepbench compare drop --method euler,semi-implicit-euler --dt 1/8,1/16 --t-end 2 "
                                "--set y=0,vy=-8,gy=8 --particles 64 --format csv");
    cr_expect_eq(row_count(run), 4);
    EXPECT_NEAR(number(run, "method=euler,dt=0.125", "apex"), -4 - 8.0 / 16, 1e-12);
    EXPECT_NEAR(number(run, "method=semi-implicit-euler,dt=0.0625", "apex"), -4 + 8.0 / 32, 1e-12);
    EXPECT_NEAR(number(run, "last", "order"), 1, 0.01);
    cr_expect_gt(number(run, "last", "ns_per_particle_step"), 0);
}

Test(converge, stability_gives_the_textbook_limits)
{
    const outcome run =
        SUCCEED("stepbench stability --method heun,leapfrog,rk4,implicit-midpoint --set k=25 --dt 0.1 --format csv");
    cr_expect_eq(number(run, "method=heun", "max_stable_dt"), 0);
    EXPECT_NEAR(number(run, "method=leapfrog", "max_stable_dt"), 0.4, 1e-9);
    EXPECT_NEAR(number(run, "method=rk4", "max_stable_dt"), sqrt(8) / 5, 1e-9);
    cr_expect_str_eq(cell(run, "last", "max_stable_dt"), "inf");
    EXPECT_NEAR(number(run, "last", "phase_error"), 2 * M_PI * (4 * atan(0.25) - 1), 1e-9);
    expect_refusal(shell("stepbench stability orbit"), 2, "orbit");
}
