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
    cr_expect_eq(row_count(run), 8 * 39);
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
    expect_refusal(shell("stepbench stability bounce"), 2, "walls");
}

/* From x = 0, v = 1, semi-implicit Euler's positions are those of leapfrog, and its velocity lags by half a step: it is
 * cos(t - h/2), which is h/2 from the true one where the sine is 1. */
Test(converge, velocities_have_an_error_and_an_order_of_their_own)
{
    const outcome run = SUCCEED("stepbench converge spring --set x=0,vx=1 --method semi-implicit-euler --format csv");
    EXPECT_NEAR(number(run, "first", "order"), 2, 0.05);
    EXPECT_NEAR(number(run, "first", "velocity_order"), 1, 0.05);
    EXPECT_NEAR(number(run, "steps=4096", "velocity_error"), 10.0 / 4096 / 2, 1e-5);
}

/* The ball lands at 4.4 m/s, so a row between the two bounces would be wrong by about 8 m/s. */
Test(converge, a_bounce_that_is_a_step_late_is_no_error_in_velocity)
{
    const outcome run = SUCCEED("stepbench converge bounce --set y=1,restitution=0.9 --t-end 1 --method euler "
                                "--dt 0.01,0.003,0.001,0.0007 --format csv");
    for (size_t row = 0; row < row_count(run); row++)
        cr_expect_lt(strtod(cell_at(run, row, "velocity_error"), NULL), 0.3);
}

Test(converge, steps_that_leap_over_the_motion_condemn_no_method)
{
    const char *const stiff[] = {"drag --set c=4000", "cyclotron --set bz=45"};
    for (size_t i = 0; i < 2; i++)
        EXPECT_NEAR(
            number(SUCCEED("stepbench converge %s --method backward-euler --format csv", stiff[i]), "first", "order"),
            1, 0.15);
    const outcome run = SUCCEED("stepbench converge drag --set c=1e7 --method backward-euler --t-end 3");
    EXPECT_LACKS(run.out, "diverges");
    EXPECT_LACKS(run.out, "wrong-limit");
}

Test(converge, round_off_that_the_motion_magnifies_condemns_no_method)
{
    const char *const balanced[] = {"x=3.141592653589793", "x=3.1414 --precision f32"};
    for (size_t i = 0; i < 2; i++) {
        const outcome run = SUCCEED("stepbench converge pendulum --set %s --method heun,rk4", balanced[i]);
        EXPECT_LACKS(run.out, "diverges");
        EXPECT_LACKS(run.out, "wrong-limit");
    }
}

Test(converge, a_slope_that_has_not_settled_is_no_order)
{
    outcome run = SUCCEED("stepbench converge orbit --set ecc=0.992 --method leapfrog --format csv");
    cr_expect(!*cell(run, "first", "order") || fabs(number(run, "first", "order") - 2) < 0.3);
    run = SUCCEED("stepbench converge orbit --set ecc=0.992 --method velocity-verlet");
    EXPECT_HAS(run.out, "inconclusive");
    EXPECT_HAS(run.out, "Try");
}

static double last_vy(const char *problem, const char *method)
{
    return number(SUCCEED("stepbench run %s --dt 60hz --steps 230 --format csv --method %s", problem, method), "last",
                  "vy");
}

/* Under Euler, v' = (1 - c h) v + g h, with the new c from step 222 on. */
Test(converge, a_jump_on_the_edge_of_a_step_comes_in_that_step)
{
    const double h = 1.0 / 60;
    cr_assert_lt(222 * h, 3.7);
    double v = 0;
    for (int step = 0; step < 230; step++)
        v += h * (-10 - (step < 222 ? 0.25 : 3) * v);
    const char *const skydiver = "skydiver --set gy=-10,c=0.25,c_open=3,t_open=3.7";
    EXPECT_NEAR(last_vy(skydiver, "euler"), v, 1e-12);
    EXPECT_NEAR(last_vy(skydiver, "euler --precision f32"), v, 1e-3);
    EXPECT_NEAR(last_vy("custom --ay '-10 - (3 - 2.75*max(0, sign(3.7 - t)))*vy'", "euler"), v, 1e-12);

    v = 0;
    for (int step = 0; step < 230; step++)
        v = (v - 10 * h) / (1 + h * (step < 222 ? 0.25 : 3));
    EXPECT_NEAR(last_vy(skydiver, "box2d-v2"), v, 1e-12);
}

static outcome stability_at(const char *spring, const char *method, const char *dt)
{
    return SUCCEED("stepbench stability --set %s --method %s --dt %s --format csv", spring, method, dt);
}

/* At h = 2/sqrt(k) the step's matrix has the double eigenvalue -1 and one eigenvector, so its powers grow linearly. */
Test(converge, the_limit_itself_is_stable_only_if_the_run_stays_bounded)
{
    cr_expect_str_eq(cell(stability_at("k=400", "semi-implicit-euler", "0.1"), "first", "stable"), "no");
    cr_expect_str_eq(cell(stability_at("k=400", "semi-implicit-euler", "0.0999"), "first", "stable"), "yes");
    /* Here the eigenvalues are -1 and 0. */
    cr_expect_str_eq(cell(stability_at("k=2,c=3", "euler", "1"), "first", "stable"), "yes");
    /* Box2D v2 is stable while k h^2 < 4 + 2 c h. */
    EXPECT_NEAR(number(stability_at("k=1,c=1e9", "box2d-v2", "1"), "first", "max_stable_dt"), 2e9, 1e3);
}
