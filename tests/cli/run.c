#include "tests/cli/shell.h"

CLI_SUITE(run);

/* Under a constant a, after n steps Euler is at x0 + n h v0 + a h^2 n (n - 1)/2, and its semi-implicit twin has n + 1.
 */
Test(run, first_order_methods_follow_their_sums)
{
    const outcome run = SUCCEED("stepbench run drop --method euler,euler-cromer,average-velocity --dt 250ms --steps 12 "
                                "--set y=7,vy=3,gy=-2 --format csv");
    cr_expect_eq(row_count(run), 3 * 13);
    EXPECT_NEAR(number(run, "method=euler,step=12", "y"), 7 + 9 - 2 * 0.0625 * 66, 1e-13);
    EXPECT_NEAR(number(run, "method=semi-implicit-euler,step=12", "y"), 7 + 9 - 2 * 0.0625 * 78, 1e-13);
    EXPECT_NEAR(number(run, "method=trapezoid,step=12", "y"), 7, 1e-13);
    EXPECT_NEAR(number(run, "method=euler,step=12", "error"), 0.75, 1e-13);
}

Test(run, single_precision_rounds_every_operation)
{
    float x = 0.1F;
    float v = 3;
    for (int i = 0; i < 500; i++) {
        x += 0.02F * v;
        v += 0.02F * 1.7F;
    }
    const outcome run = SUCCEED("stepbench run drop --method euler --precision f32 --dt 50hz --t-end 10 "
                                "--set x=0.1,vx=3,gx=1.7 --every 500 --format csv");
    cr_expect_eq(number(run, "last", "x"), (double)x);
    cr_expect_eq(number(run, "last", "vx"), (double)v);
}

Test(run, the_last_step_lands_on_t_end)
{
    const outcome cut = SUCCEED("stepbench run drop --method euler --set gy=0,vx=2 --dt 0.4 --t-end 1.5 --format csv");
    cr_expect_eq(row_count(cut), 5);
    cr_expect_eq(number(cut, "last", "t"), 1.5);
    EXPECT_NEAR(number(cut, "last", "x"), 3, 1e-15);

    const outcome whole = SUCCEED("stepbench run drop --dt 0.1428571428571 --t-end 1 --format csv");
    cr_expect_eq(row_count(whole), 8);
    cr_expect_lt(number(whole, "last", "error"), 1e-13);
}

Test(run, time_is_a_product_and_every_keeps_both_ends)
{
    const outcome run = SUCCEED("stepbench run spring --dt 0.3 --steps 70001 --every 35000 --format csv");
    cr_expect_eq(row_count(run), 4);
    cr_expect_eq(number(run, "step=70000", "t"), 70000 * 0.3);
    cr_expect_eq(number(run, "last", "step"), 70001);
}

Test(run, varied_lists_pair_by_position)
{
    const outcome run = SUCCEED("stepbench run drag --method reference,rk4 --vary c=1:3:3 --vary vx=5,6,7 --dt 0.01 "
                                "--t-end 1 --every 100 --format csv");
    for (int i = 0; i < 3; i++) {
        const double x = (5 + i) * (1 - exp(-1.0 - i)) / (1 + i);
        EXPECT_NEAR(strtod(cell_at(run, 3 + i, "x"), NULL), x, 1e-14);
        EXPECT_NEAR(strtod(cell_at(run, 9 + i, "x"), NULL), x, 1e-8);
        cr_expect_lt(strtod(cell_at(run, 9 + i, "error"), NULL), 1e-8);
    }
    expect_refusal(shell("stepbench run drag --vary c=1,2 --vary vx=1,2,3"), 2, "vx");
}

Test(run, each_particle_may_have_its_own_walls)
{
    const outcome run = SUCCEED("stepbench run bounce --vary restitution=0.25,0.75 --set y=2,gy=-4 --dt 0.3 "
                                "--t-end 1.2 --every 9 --format csv");
    EXPECT_NEAR(number(run, "particle=0,step=4", "y"), 1 * 0.2 - 2 * 0.04, 1e-13);
    EXPECT_NEAR(number(run, "particle=1,step=4", "y"), 3 * 0.2 - 2 * 0.04, 1e-13);
}

Test(run, strict_output_is_the_same_on_every_path)
{
    SUCCEED("go() { stepbench run orbit --vary ecc=0:0.7:131 --precision f32 --every 90 --format csv \"$@\"; };"
            "go --isa scalar >a && go --threads all --mode batch >b && cmp a b && test $(wc -l <a) -gt 500");
}

Test(run, gsl_says_when_it_takes_over)
{
    const outcome run = SUCCEED("stepbench run spring --set xmin=0 --method reference --dt 1 --t-end 2 --format csv");
    EXPECT_HAS(run.err, "GSL");
    EXPECT_NEAR(number(run, "last", "x"), -cos(2), 1e-12);
}

/* The step needs r + h^2/r^2 = |x + h v| = 0.72, and the left side is never below 0.84. */
Test(run, a_failed_solve_is_no_result)
{
    expect_refusal(shell("stepbench run orbit --method backward-euler --dt 0.3"), 3, "did not converge");
}

Test(run, a_formula_error_has_a_caret)
{
    const outcome run = expect_status(shell("stepbench run custom --ay '-9.8 - drg*vy' --set drag=1"), 2);
    EXPECT_HAS(run.err, "did you mean 'drag'");
    EXPECT_HAS(run.err, "\n    -9.8 - drg*vy\n           ^\n");
}

/* The template's springs do not touch, so marking them as coupled must change nothing. */
Test(run, the_reference_gives_each_coupled_body_its_own_parameters)
{
    const outcome run = SUCCEED("stepbench new force | sed 's/\\.accelerate =/.coupled = true, &/' >f.c && "
                                "grep -q coupled f.c && stepbench run my-force --plugin f.c --set hardening=0 "
                                "--vary stiffness=1,4,9 --method reference --dt 1 --t-end 1 --format csv");
    EXPECT_NEAR(number(run, "particle=0,step=1", "x"), cos(1), 1e-12);
    EXPECT_NEAR(number(run, "particle=1,step=1", "x"), cos(2), 1e-12);
    EXPECT_NEAR(number(run, "particle=2,step=1", "x"), cos(3), 1e-12);
}
