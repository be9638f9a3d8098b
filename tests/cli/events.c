/* --stop, --at and --final, against the mathematics of a throw and of a spring. */
#include "tests/cli/shell.h"

CLI_SUITE(events);

/* x = 3t and y = 4t - t^2, which lands at t = 4. */
#define SHOT "drop --set x=0,y=0,vx=3,vy=4,gy=-2 --t-end 9 --format csv "

static double number_at(outcome run, size_t row, const char *column)
{
    return strtod(cell_at(run, row, column), NULL);
}

Test(events, the_example_gives_each_range)
{
    const outcome run = SUCCEED("stepbench run $SOURCE/examples/cannon-angles.ini --format csv");
    cr_assert_eq(row_count(run), 5);
    for (size_t i = 0; i < 5; i++) {
        const double degrees = 15.0 * (double)(i + 1);
        cr_expect_eq(number_at(run, i, "angle"), degrees);
        EXPECT_NEAR(number_at(run, i, "x"), 225 * sin(degrees * M_PI / 90) / 9.81, 1e-12);
        EXPECT_NEAR(number_at(run, i, "error"), 0, 1e-12);
    }
    cr_expect_str_empty(run.err);
}

/* With dt = 1.5, Euler's heights are 0, 6, 7.5 and 4.5, and it then falls at 5 for 0.9 more. */
Test(events, the_stop_is_the_last_row)
{
    const outcome run = SUCCEED("stepbench run " SHOT "--method euler --dt 1.5 --stop 'y < 0'");
    cr_assert_eq(row_count(run), 5);
    EXPECT_NEAR(number(run, "step=2", "error"), 7.5 - 3, 1e-14);
    cr_expect_str_empty(cell(run, "step=3", "error"), "the true shot has landed by t = 4.5");
    EXPECT_NEAR(number(run, "step=4", "t"), 5.4, 1e-14);
    EXPECT_NEAR(number(run, "step=4", "error"), 3 * 1.4, 1e-13);
    cr_expect_eq(row_count(SUCCEED("stepbench run " SHOT "--method euler --dt 1.5 --stop 'y < 0' --every 100")), 2);
    cr_expect_eq(row_count(SUCCEED("stepbench run " SHOT "--dt 1 --stop 't > 2'")), 3);
    cr_expect_eq(row_count(SUCCEED("stepbench run " SHOT "--dt 1 --stop 'y > 0'")), 1);
}

Test(events, every_kind_of_method_lands)
{
    const char *const ways[] = {"reference",
                                "reference --reference gsl",
                                "implicit-midpoint",
                                "gsl-rk8pd",
                                "verlet",
                                "position-verlet --plugin $SOURCE/examples/plugins/position_verlet.c"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const outcome run = SUCCEED("stepbench run " SHOT "--dt 0.7 --stop 'y < 0' --method %s", ways[i]);
        cr_expect_eq(row_count(run), 7, "%s", ways[i]);
        EXPECT_NEAR(number(run, "last", "x"), 12, 1e-12);
    }
}

Test(events, errors_cover_the_shared_time)
{
    /* At t = 4 Euler is 1 into its third step, at 6 + 1 * 1. */
    const outcome run = SUCCEED("stepbench converge " SHOT "--method euler --dt 1.5 --stop 'y < 0'");
    EXPECT_NEAR(number(run, "first", "error"), 7.5 - 2, 1e-13);
    EXPECT_NEAR(number(run, "first", "final_error"), 3 * 1.4, 1e-13);
    cr_expect_eq(number(run, "first", "steps"), 4);
}

Test(events, a_stop_keeps_the_order_however_late_t_end_is)
{
    const outcome run =
        SUCCEED("stepbench converge golf --stop 'y < 0' --t-end 1000 --method euler,heun,rk4 --format csv");
    EXPECT_NEAR(number(run, "method=euler", "order"), 1, 0.1);
    EXPECT_NEAR(number(run, "method=heun", "order"), 2, 0.1);
    EXPECT_NEAR(number(run, "method=rk4", "order"), 4, 0.2);
}

Test(events, compare_gives_each_landing_and_the_true_one)
{
    const outcome run = SUCCEED("stepbench compare " SHOT "--method euler --dt 1.5 --stop 'y < 0' --particles 64");
    EXPECT_NEAR(number(run, "first", "end_x"), 16.2, 1e-13);
    EXPECT_NEAR(number(run, "first", "end_t"), 5.4, 1e-13);
    EXPECT_NEAR(number(run, "first", "true_end_x"), 12, 1e-13);
    EXPECT_NEAR(number(run, "first", "final_error"), 4.2, 1e-13);
}

Test(events, advice_holds_up_to_the_stop)
{
    /* Euler's error is |g| dt t/2, which is 4 dt at the landing. */
    const outcome run =
        SUCCEED("stepbench advise " SHOT "--method euler --stop 'y < 0' --tolerance 0.04 --particles 64");
    cr_expect(number(run, "first", "dt") <= 0.01001 && number(run, "first", "dt") > 0.009);
}

Test(events, a_baseline_knows_its_stop)
{
    SUCCEED("stepbench check " SHOT "--method euler --stop 'y < 0' --baseline b.json --update");
    SUCCEED("stepbench check " SHOT "--method euler --stop 'y<0' --baseline b.json");
    cr_expect_neq(shell("stepbench check " SHOT "--method euler --stop 'y < -1' --baseline b.json").status, 0);
}

/* From rest at r = 1, a body reaches r = 1/2 after (1/2 + pi/4)/sqrt(2), and soon after that has no true motion. */
Test(events, nothing_is_computed_past_the_stop)
{
    const outcome run = SUCCEED("stepbench run custom --ax '-x/r^3' --set x=1 --stop 'r < 0.5' --t-end 5 --dt 0.001 "
                                "--method reference,rk4,implicit-midpoint --final --format csv");
    EXPECT_NEAR(number(run, "method=reference", "t"), (0.5 + M_PI / 4) / sqrt(2), 1e-12);
    EXPECT_NEAR(number(run, "method=rk4", "t"), (0.5 + M_PI / 4) / sqrt(2), 1e-10);
}

Test(events, a_section_has_a_row_for_each_period)
{
    const char *const ways[] = {"rk4", "reference", "reference --reference gsl"};
    for (size_t way = 0; way < 3; way++) {
        const outcome run =
            SUCCEED("stepbench run spring --at 'x > 0' --t-end 600 --dt 0.01 --method %s --format csv", ways[way]);
        cr_assert_eq(row_count(run), 95, "%s", ways[way]);
        for (size_t i = 0; i < 95; i++) {
            EXPECT_NEAR(number_at(run, i, "t"), M_PI * (1.5 + 2 * (double)i), 1e-7);
            EXPECT_NEAR(number_at(run, i, "error"), 0, 1e-7);
        }
    }
    const outcome last = SUCCEED("stepbench run spring --at 'x > 0' --stop 't > 12' --t-end 60 --final --format csv");
    cr_assert_eq(row_count(last), 1);
    EXPECT_NEAR(number(last, "last", "t"), 3.5 * M_PI, 1e-7);
}

Test(events, the_first_stop_ends_a_coupled_run)
{
    const outcome run = SUCCEED("stepbench run figure-eight --stop 'y > 0.3' --dt 0.01 --final --format csv");
    cr_assert_eq(row_count(run), 3);
    double highest = -1;
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(number_at(run, i, "t"), number(run, "first", "t"));
        cr_expect_lt(number_at(run, i, "error"), 1e-6);
        highest = fmax(highest, number_at(run, i, "y"));
    }
    EXPECT_NEAR(highest, 0.3, 1e-14);
}

Test(events, threads_and_walls_of_their_own_change_no_landing)
{
    SUCCEED(
        "r() { stepbench run cannon --vary angle=80:10:200 --stop 'y < 0' --t-end 5 --final --format csv \"$@\" | "
        "cut -d, -f1-8; }; r >a && r --threads 2 --isa scalar >b && r --vary xmax=90:99:200 >c && cmp a b && cmp a c");
}

Test(events, a_stop_that_never_comes_is_a_warning)
{
    const outcome run = SUCCEED("stepbench run " SHOT "--stop 'y > 5' --final");
    cr_expect_eq(number(run, "last", "t"), 9);
    EXPECT_HAS(run.err, "warning");
    EXPECT_HAS(SUCCEED("stepbench converge " SHOT "--stop 'y > 3.9' --method euler-cromer --dt 1").err, "warning");
}

Test(events, a_mistake_is_named)
{
    expect_refusal(shell("stepbench run cannon --stop 'y = 0'"), 2, "one comparison");
    expect_refusal(shell("stepbench run cannon --at 'sped < 1'"), 2, "speed");
    expect_refusal(shell("stepbench converge cannon --stop 'y < 0' --exec true"), 2, "--exec");
}

Test(events, energy_and_what_varies_are_columns)
{
    const outcome run =
        SUCCEED("stepbench run spring --vary x=1,2 --vary k=1,3 --method reference --final --format csv");
    cr_expect_eq(number(run, "last", "x0"), 2);
    cr_expect_eq(number(run, "last", "k"), 3);
    EXPECT_NEAR(number(run, "last", "energy"), 6, 1e-13);
}

Test(events, a_far_t_end_costs_the_reference_no_digits)
{
    const outcome run = SUCCEED("stepbench run drop --set y=0,vy=4,gy=-2 --t-end 1e7 --stop 'y < 0' --method reference "
                                "--final --format csv");
    EXPECT_NEAR(number(run, "last", "t"), 4, 1e-14);
}

/* A drop of 1 under gy = -2 arrives at t = 1, at a speed of 2. */
Test(events, a_touch_has_the_velocity_of_arrival)
{
    const outcome run =
        SUCCEED("stepbench run bounce --set gy=-2 --vary ymin=0,0,100,100 --vary y=1,1,101,101 "
                "--vary restitution=0,0.5,0,0.5 --stop 'y <= if(x < 1, 0, 100)' --vary x=0,0,2,2 --dt 0.013 "
                "--method rk4,reference --final --format csv");
    cr_assert_eq(row_count(run), 8);
    for (size_t i = 0; i < 8; i++) {
        EXPECT_NEAR(number_at(run, i, "t"), 1, 1e-11);
        EXPECT_NEAR(number_at(run, i, "vy"), -2, 1e-11);
    }
}

/* n = exp(-k t) halves at t = log(2)/k, and u = cos t first rises at t = pi. */
Test(events, a_model_has_conditions_in_its_own_names)
{
    write_text("m.ini", "[model]\nN' = -k*N\nu'' = -u\nlost = 1 - N\n[set]\nN = 1\nu = 1\nk = 2\n"
                        "[invariants]\nclock = -log(N)/k\n");
    const char *const stops[] = {"'lost > share' --set share=0.5", "\"u' > 0\"", "'clock > 0.7'"};
    const double times[] = {M_LN2 / 2, M_PI, 0.7};
    for (size_t i = 0; i < 3; i++) {
        const outcome run =
            SUCCEED("stepbench run m.ini --method rk4,reference --dt 0.002 --final --format csv --stop %s", stops[i]);
        EXPECT_NEAR(number(run, "method=rk4", "t"), times[i], 1e-10);
        EXPECT_NEAR(number(run, "method=reference", "t"), times[i], 1e-12);
    }
    expect_refusal(shell("stepbench run m.ini --stop 'lust > 1'"), 2, "'lost'");
}
