#include <stdio.h>
#include <stdlib.h>

#include "tests/cli/shell.h"

CLI_SUITE(inspect);

static outcome inspect_text(const char *text)
{
    write_text("m.ini", text);
    return shell("stepbench inspect --method m.ini --format csv");
}

static double order_of(const char *text)
{
    return number(expect_status(inspect_text(text), 0), "first", "order");
}

Test(inspect, the_conditions_prove_each_built_in_order)
{
    const outcome run = SUCCEED("stepbench inspect --method all --format csv");
    const outcome listed = SUCCEED("stepbench list methods --format csv");
    cr_assert_geq(row_count(run), 15);
    for (size_t i = 0; i < row_count(run); i++) {
        char where[80];
        snprintf(where, sizeof where, "name=%s", cell_at(run, i, "method"));
        cr_expect_str_eq(cell_at(run, i, "order"), cell(listed, where, "order"), "%s", where);
    }
    cr_expect_eq(number(run, "method=bs3", "embedded_order"), 2);
    cr_expect_eq(number(run, "method=dopri5", "embedded_order"), 4);
    cr_expect_eq(number(run, "method=tsit5", "embedded_order"), 4);
    cr_expect_eq(number(run, "method=dop853", "embedded_order"), 5);
    cr_expect_str_eq(cell(run, "method=rk4", "embedded_order"), "");
    cr_expect_eq(number(SUCCEED("grep -v '^embedded =' \"$SOURCE/integrators/methods/dop853.ini\" | sed s/_low// >m.ini"
                                " && stepbench inspect --method m.ini --format csv"),
                        "first", "embedded_order"),
                 3);
}

Test(inspect, norms_and_limits_are_the_known_ones)
{
    const outcome run = SUCCEED("stepbench inspect --method all --format csv");
    EXPECT_NEAR(number(run, "method=rk4", "error_norm"), sqrt(1745) / 2880, 1e-12);
    EXPECT_NEAR(number(run, "method=ralston", "error_norm"), 1.0 / 6, 1e-12);
    /* These two are from the methods' papers. */
    EXPECT_NEAR(number(run, "method=dopri5", "error_norm"), 3.99e-4, 1e-6);
    EXPECT_NEAR(number(run, "method=tsit5", "error_norm"), 1.38e-4, 1e-6);
    EXPECT_NEAR(number(run, "method=euler", "real_limit"), 2, 1e-9);
    EXPECT_NEAR(number(run, "method=rk3", "imaginary_limit"), sqrt(3), 1e-9);
    EXPECT_NEAR(number(run, "method=rk4", "imaginary_limit"), sqrt(8), 1e-9);
    cr_expect_eq(number(run, "method=heun", "imaginary_limit"), 0);
    cr_expect_str_eq(cell(run, "method=gauss4", "a_stable"), "yes");
    cr_expect_str_eq(cell(run, "method=dop853", "a_stable"), "no");

    /* That command finds the same limits from running the methods. */
    const outcome measured = SUCCEED("stepbench stability --method dopri5,dop853 --format csv");
    EXPECT_NEAR(number(run, "method=dopri5", "imaginary_limit"), number(measured, "first", "max_stable_dt"), 1e-5);
    EXPECT_NEAR(number(run, "method=dop853", "imaginary_limit"), number(measured, "last", "max_stable_dt"), 1e-5);
}

/* Euler's method with 1, 2, ... n sub-steps, extrapolated to a sub-step of 0, has order n. */
Test(inspect, high_orders_are_found)
{
    SUCCEED("python3 -c '\n"
            "from fractions import Fraction as F\nfrom math import prod\n"
            "n = 10; b = [0]; print(\"[tableau]\")\n"
            "for k in range(1, n + 1):\n"
            "    w = prod(F(k, k - j) for j in range(1, n + 1) if j != k) / F(k); b[0] += w; first = len(b)\n"
            "    for i in range(k - 1):\n"
            "        b.append(w); row = [F(1, k)] + [0] * (first - 1) + [F(1, k)] * i\n"
            "        print(f\"a{len(b)} =\", \", \".join(map(str, row)))\n"
            "print(\"b =\", \", \".join(map(str, b)))' >m.ini");
    const outcome run = SUCCEED("stepbench inspect --method m.ini --format csv");
    cr_expect_eq(number(run, "first", "stages"), 46);
    cr_expect_eq(number(run, "first", "order"), 10);
}

Test(inspect, a_denied_order_names_the_condition)
{
    const outcome run = shell("stepbench inspect --method \"$SOURCE/examples/methods/mistyped.ini\"");
    expect_refusal(run, 1, "sum b_i a_ij c_j is 0.25, but order 3 needs 1/6");
}

Test(inspect, a_decimal_of_six_digits_is_trusted_to_half_of_its_last)
{
    const char *const forms[] = {
        "[tableau]\na2 = 1/2\na3 = -1, 2\nb = SIXTH, 2/3, 1/6\n",
        "[set]\nw = SIXTH\n[tableau]\na2 = 1/2\na3 = -1, 2\nb = 2*w - 1/6, 2/3, 1/6\n",
        "[step]\na1 = f(t, x, v)\nv2 = v + h/2*a1\na2 = f(t + h/2, x + h/2*v, v2)\nv3 = v + h*(2*a2 - a1)\n"
        "a3 = f(t + h, x + h*(2*v2 - v), v3)\nw = SIXTH\nx += h*(w*v + 2/3*v2 + v3/6)\nv += h*(w*a1 + 2/3*a2 + "
        "a3/6)\n"};
    const struct {
        const char *sixth;
        int order;
    } cases[] = {{"0.166667", 3}, {"1.6666667e-1", 3}, {"0.166666", 0}, {"0.16667", 0}};
    for (size_t i = 0; i < 12; i++) {
        write_text("form", forms[i / 4]);
        const outcome run =
            SUCCEED("sed s/SIXTH/%s/ form >m.ini && stepbench inspect --method m.ini --format csv", cases[i % 4].sixth);
        cr_expect_eq(number(run, "first", "order"), cases[i % 4].order, "%s in %s", cases[i % 4].sixth, forms[i / 4]);
    }
}

Test(inspect, a_step_is_runge_kutta_only_if_one_tableau_gives_it_all)
{
    cr_expect_eq(order_of("[step]\na = f(t, x, v)\nk = f(t + h/2, x + h/2*v, v + h/2*a)\nx += h*v + h^2/2*a\nv += h*k"),
                 2);
    cr_expect_eq(order_of("[start]\na = f(t, x, v)\n[step]\nx += h*v\nv += h*a\na = f(t + h, x, v)"), 1);
    const char *const others[] = {
        "[step]\na = f(t, x, v)\nk = f(t, x + h/2*v, v + h/2*a)\nx += h*v + h^2/2*a\nv += h*k",
        "[step]\na = f(t, x, v)\nk = f(t + h/2, x + h/2*v, v)\nx += h*v + h^2/2*a\nv += h*k",
        "[step]\na = f(t, x, v)\nx += h*v\nv += a",
        "[step]\na = f(t, x, v)\nx += h*v\nv = 0.9*v + h*a",
        "[step]\nv += h*f(t, x, v)\nx += h*v",
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        expect_refusal(inspect_text(others[i]), 2, "no Runge-Kutta method");
    expect_refusal(shell("stepbench inspect --method rk4,gsl-rk4"), 2, "gsl-rk4 is written in C");
}

Test(inspect, a_stability_needs_the_whole_left_half_plane)
{
    /* The theta method is stable down to -2/(1 - 2 theta). */
    const outcome theta = inspect_text("[tableau]\na1 = 0.499\nb = 1");
    EXPECT_NEAR(number(theta, "first", "real_limit"), 1000, 1e-6);
    cr_expect_str_eq(cell(theta, "first", "a_stable"), "no");
    /* Gauss's method run backward has |R| = 1 on the imaginary axis, and its poles on the left. Three midpoint rules
     * forward after it keep the real axis stable. */
    const outcome poles = inspect_text("[set]\nr = sqrt(3)/6\n[tableau]\na1 = -1/4, r - 1/4\na2 = -1/4 - r, -1/4\n"
                                       "a3 = -1/2, -1/2, 1/8\na4 = -1/2, -1/2, 1/4, 1/4\n"
                                       "a5 = -1/2, -1/2, 1/4, 1/2, 5/8\nb = -1/2, -1/2, 1/4, 1/2, 5/4");
    cr_expect_str_eq(cell(poles, "first", "imaginary_limit"), "inf");
    cr_expect_str_eq(cell(poles, "first", "a_stable"), "no");
    /* A stage that nothing uses makes no pole. */
    cr_expect_str_eq(cell(inspect_text("[tableau]\na1 = 1\na2 = 0, -0.3\nb = 1, 0"), "first", "a_stable"), "yes");
}

Test(inspect, a_tableau_that_declares_no_order_is_held_to_the_proved_one)
{
    write_text("m.ini", "[tableau]\na2 = 1/3\na3 = 0, 2/3\nb = 1/4, 0, 3/4");
    cr_expect_eq(number(SUCCEED("stepbench check spring --method m.ini --format csv"), "first", "baseline"), 3);
}

Test(inspect, regions_are_drawn)
{
    SUCCEED("stepbench inspect --method rk4,radau5 --plot a.svg && grep -q radau5 a.svg && xmllint --noout a.svg");
    SUCCEED("stepbench stability --regions --plot b.svg && grep -q \"problem's h\" b.svg && grep -q rk4 b.svg");
    expect_refusal(shell("stepbench stability --regions"), 2, "--plot");
    expect_refusal(shell("stepbench stability --method leapfrog --regions --plot c.svg"), 2, "Runge-Kutta");
}
