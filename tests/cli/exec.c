#include "tests/cli/shell.h"

CLI_SUITE(exec);

/* The midpoint rule on the problem spring, with a push per unit time, a push per step, and a format to print in. */
static outcome try_program(const char *command, const char *variables)
{
    write_text("m.awk",
               "BEGIN { x = 1; print \"Time (s);X\"; for (i = 0; i <= n - short; i++) {\n"
               "    printf form \";\" form \"\\n\", i * dt, x\n"
               "    a = push - (x + dt / 2 * v); x += dt * (v + dt / 2 * (push - x)); v += dt * a + kick } }\n");
    return shell("stepbench %s --format csv --exec 'LC_ALL=C awk -v dt={dt} -v n={steps} -v form=%%.17g %s -f m.awk'",
                 command, variables);
}

Test(exec, a_program_gets_its_order_and_its_name)
{
    const outcome run = expect_status(try_program("converge spring --name mine --method midpoint", ""), 0);
    EXPECT_NEAR(number(run, "method=mine", "order"), 2, 0.05);
    EXPECT_NEAR(number(run, "method=mine,steps=64", "error"), number(run, "method=euler-richardson,steps=64", "error"),
                1e-13);
}

Test(exec, few_digits_are_a_floor_and_not_a_wrong_order)
{
    EXPECT_NEAR(number(expect_status(try_program("converge spring", "-v form=%.4f"), 0), "first", "order"), 2, 0.2);
    EXPECT_NEAR(number(expect_status(try_program("converge spring", "-v form=%.5g"), 0), "first", "order"), 2, 0.2);
}

Test(exec, single_precision_and_a_remembered_position_are_only_round_off)
{
    write_text("fall.py", "import struct, sys\n"
                          "dt, steps, kind = float(sys.argv[1]), int(sys.argv[2]), sys.argv[3]\n"
                          "held = lambda value: struct.unpack(kind, struct.pack(kind, value))[0]\n"
                          "y, before = 100.0, held(100 - 9.81 * dt * dt / 2)\n"
                          "print('t y')\n"
                          "for i in range(steps + 1):\n"
                          "    print(i * dt, y)\n"
                          "    y, before = held(2 * y - before - 9.81 * dt * dt), y\n");
    for (const char *kind = "df"; *kind; kind++)
        cr_expect_str_eq(
            cell(SUCCEED("stepbench converge drop --format csv --exec 'python3 fall.py {dt} {steps} %c'", *kind),
                 "first", "verdict"),
            "exact");
}

Test(exec, mistakes_get_their_verdicts)
{
    cr_expect_str_eq(cell(try_program("converge spring", "-v push=0.01"), "first", "verdict"), "wrong-limit");
    cr_expect_str_eq(cell(try_program("converge spring", "-v kick=0.1"), "first", "verdict"), "diverges");
    expect_refusal(try_program("check spring --expect-order 2", "-v push=0.01"), 1, "wrong-limit");
    expect_refusal(try_program("check spring --expect-order 2", "-v kick=1e-7"), 1, "order 2 is expected");
    expect_refusal(try_program("check spring --expect-order 3", ""), 1, "has order 2.0");
}

Test(exec, few_digits_do_not_hide_wrong_physics)
{
    const char *const fall = "awk -v dt={dt} -v n={steps} 'BEGIN { print \"t y\"; y = 100; for (i = 0; i <= n; i++) "
                             "{ print i * dt, y; v -= 9.815 * dt; y += v * dt } }'";
    write_text("command", fall);
    expect_refusal(shell("LC_ALL=C stepbench check drop --expect-order 1 --exec \"$(cat command)\""), 1, "wrong-limit");
    expect_status(shell("stepbench check spring --t-end 1 --expect-order 1 --exec 'echo t,x; echo 0,1; echo 1,1'"), 1);
}

Test(exec, a_trajectory_that_is_not_whole_never_passes)
{
    expect_refusal(try_program("check spring --expect-order 1", "-v short=1"), 3, "stopped early");
    expect_refusal(try_program("check spring --set y=1 --expect-order 1", ""), 3, "no column y");
    expect_refusal(try_program("check spring --expect-order 1", "-v dt=1.7"), 3, "no multiple of dt");
    expect_refusal(try_program("check --expect-order 1", ""), 2, "one problem");
    expect_refusal(shell("stepbench converge spring --exec 'echo t,x; echo 0,1; echo out of cheese >&2; exit 4'"), 3,
                   "out of cheese");
    expect_refusal(shell("stepbench converge spring --exec 'read -r line || echo no input'"), 3, "no input");
    expect_refusal(shell("stepbench converge spring --exec yes"), 3, "limit");
}

Test(exec, a_time_out_or_an_interrupt_ends_the_children_too)
{
    const char *const family = "--exec 'setsid sleep 200 & echo $! >>pids; sleep 200 & echo $! >>pids; touch up; wait'";
    expect_refusal(shell("stepbench converge spring --timeout 1 %s", family), 3, "timed out");
    expect_status(shell("rm -f up; stepbench converge spring %s & until test -e up; do kill -0 $! || exit; sleep 0.05; "
                        "done; kill $!; wait $!",
                        family),
                  143);
    SUCCEED("test -s pids && for pid in $(cat pids); do test ! -e /proc/$pid || exit; done");
}

/* The C++ example's paths start from its own folder, and the manual's test runs it. */
Test(exec, the_shipped_examples_pass)
{
    SUCCEED("cd \"$SOURCE\" && grep -rhoE --exclude='*.cpp' 'stepbench check .*' examples/exec examples/plugins | { "
            "while read -r line; do "
            "eval \"$line\" || exit; ran=$((ran + 1)); done; test $ran = 5; }");
}

Test(exec, a_second_program_replaces_the_first_with_a_warning)
{
    EXPECT_HAS(expect_status(try_program("converge spring --dt 0.1 --exec 'exit 7'", ""), 0).err,
               "'exit 7' is left out");
    EXPECT_LACKS(expect_status(try_program("converge spring --dt 0.1", ""), 0).err, "--exec");
}

/* The closed form, printed with its velocity scaled, or shifted in time by a share of a step. */
static outcome check_velocities(double scale, double shift)
{
    write_text("v.awk", "BEGIN { print \"t,x,vx\"; for (i = 0; i <= n; i++) printf \"%.17g,%.17g,%.17g\\n\", i * dt,\n"
                        "    cos(i * dt) + dt * dt * sin(i * dt), -scale * sin((i + shift) * dt) }\n");
    return shell("stepbench check spring --expect-order 2 --format csv "
                 "--exec 'LC_ALL=C awk -v dt={dt} -v n={steps} -v scale=%g -v shift=%g -f v.awk'",
                 scale, shift);
}

Test(exec, wrong_velocities_fail_and_staggered_ones_warn)
{
    EXPECT_LACKS(expect_status(check_velocities(1, 0), 0).err, "velocit");
    EXPECT_HAS(expect_status(check_velocities(1, 0.5), 0).err, "velocities have order 1.0");
    const double scales[] = {60, -1, 0, 1.01};
    for (size_t i = 0; i < 4; i++) {
        const outcome run = check_velocities(scales[i], 0);
        expect_refusal(run, 1, "velocities do not converge");
        cr_expect_str_eq(cell(run, "quantity=velocity_order", "status"), "fail");
    }
}

Test(exec, run_shows_its_rows_and_no_velocity_that_it_did_not_print)
{
    const outcome run =
        expect_status(try_program("run spring --dt 0.5 --t-end 2.5 --every 2 --name mine --method midpoint", ""), 0);
    cr_expect_eq(row_count(run), 8);
    /* Two steps of the midpoint rule multiply x + iv by (1 - h^2/2 - ih)^2. */
    const double x = 0.875 * 0.875 - 0.25;
    cr_expect_eq(number(run, "method=mine,step=2", "x"), x);
    EXPECT_NEAR(number(run, "method=mine,step=2", "error"), fabs(x - cos(1)), 1e-15);
    cr_expect_eq(number(run, "method=mine,step=5", "t"), 2.5);
    cr_expect_str_empty(cell(run, "method=mine,step=2", "vx"));
    cr_expect_str_empty(cell(run, "method=mine,step=2", "energy"));
    expect_refusal(try_program("run spring --at 'x < 0'", ""), 2, "--exec");
}

Test(exec, run_starts_it_once_for_the_table_and_the_figure)
{
    SUCCEED(
        "stepbench run drop --dt 1 --t-end 1 --plot p.svg --exec 'echo >>runs; printf \"t y\\n0 100\\n1 95\\n\"' && "
        "test $(wc -l <runs) = 1");
    cr_expect_str_empty(expect_status(shell("stepbench run drop --exec false"), 3).out);
}

Test(exec, compare_gives_its_error_and_order_but_no_time)
{
    const outcome both = expect_status(try_program("compare spring --dt 0.1 --method midpoint --particles 64", ""), 0);
    EXPECT_NEAR(number(both, "method=exec", "error"), number(both, "method=euler-richardson", "error"), 1e-13);
    EXPECT_NEAR(number(both, "method=exec", "order"), 2, 0.05);
    cr_expect_str_empty(cell(both, "method=exec", "ns_per_particle_step"));
    EXPECT_LACKS(expect_status(try_program("compare spring", ""), 0).out, "ns_per_particle_step");
}
