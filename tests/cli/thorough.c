/* What check --thorough catches, and the causes that it gives. */
#include "tests/cli/shell.h"

CLI_SUITE(thorough);

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void expect_one_cause(outcome run, const char *cause)
{
    expect_status(run, 1);
    EXPECT_HAS(run.err, cause);
    cr_expect(count_of(run.err, "likely cause") == 1 && count_of(run.err, "see: ") <= 1 && !strstr(run.err, "and: "),
              "%s", run.err);
}

#define CHECK_MISTAKE "cd \"$SOURCE/tests/cli/mistakes\" && stepbench check --thorough "

Test(thorough, mistakes_that_people_make_are_explained)
{
    const char *const cases[][2] = {
        {"drag --plugin capped_dt.c", "dt is capped at 0.03333"},
        {"drag --plugin integer_half.c", "dt*v + 0*dt^2*a"},
        {"spring --plugin pasted_axis.c", "the position along z follows the velocity along y"},
        {"drag --plugin rk4_one_time.c", "it is taken at t = 1, 1, 1, 1"},
        {"drag --plugin static_acceleration.c", "static variable"},
        {"drag --method rk4-row.ini", "order 3 needs 1/6"},
        {"spring --method stale-velocity.ini", "the velocity that it gives to the force"},
        {"drag --expect-order 1 --exec 'python3 frame_friction.py {dt} {steps}'", "multiplies the velocity by 0.992,"},
        {"drag --expect-order 1 --exec 'awk -v dt={dt} -v steps={steps} -f rest_start.awk'",
         "first step ignores the velocity"},
        {"drag --method scaled-verlet.ini --frames 1,3", "assumes even frames"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_one_cause(shell(CHECK_MISTAKE "%s", cases[i][0]), cases[i][1]);
    EXPECT_HAS(SUCCEED(CHECK_MISTAKE "drag --method scaled-verlet.ini").err, "on uneven frames");
}

Test(thorough, wrong_equations_are_named)
{
    const char *const cases[][3] = {
        {"v + h/2*f(t, x, v)", "x + h*v", "the force is scaled by 0.5\n"},
        {"v + h*f(t, x, v)", "x + 1.01*h*v", "the velocity is scaled by 1.01 "},
        {"(v + h*f(t, x, v))*0.9", "x + h*v", "each step multiplies the velocity by 0.9,"},
        {"v + f(t, x, v)", "x + h*v", "each step adds the force to the velocity"},
        {"v + f(t, x, v)/60", "x + v/60", "every step is 0.01667 long"},
        {"v + h*f(t, x, v) - h*v/20", "x + h*v", "decays at a rate of 0.05 "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_one_cause(
            shell("printf '[step]\\nv = %s\\nx = %s\\n' >m.ini && stepbench check drag --method m.ini --expect-order 1",
                  cases[i][0], cases[i][1]),
            cases[i][2]);
}

/* Semi-implicit Euler, with a statement before its step and one after. */
static void write_plugin(const char *before, const char *after)
{
    SUCCEED("stepbench new method | sed -e '1i #include <math.h>\\n#include <stdlib.h>' -e 's|^    const sb_vec3 a "
            "=|%s\\n&|' "
            "-e 's|^    body->x = .*|&\\n%s|' >m.c",
            before, after);
}

Test(thorough, what_the_usual_problems_miss_fails_or_warns)
{
    const char *const cases[][3] = {
        {"sb_real z = body->x.z;", "body->x.z = z;", "never moves along z"},
        {"t = 0;", "", "the force is taken at the wrong time"},
        {"dt = (float)dt;", "", "values pass through f32: dt"},
        {"", "body->v.x += 0 * sqrt(0.7 - dt);", "a step of 1 gives NaN"},
        {"if (body->index % 8 == 7) return;", "", "are never stepped"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_plugin(cases[i][0], cases[i][1]);
        expect_one_cause(shell("stepbench check drag --plugin m.c --thorough"), cases[i][2]);
        const outcome plain = SUCCEED("stepbench check drag --plugin m.c --format csv");
        cr_expect_eq(row_count(plain), 1);
        EXPECT_HAS(plain.err, "warning: --thorough would fail");
        EXPECT_HAS(plain.err, cases[i][2]);
    }
}

Test(thorough, a_rounded_dt_is_not_taken_for_another_mistake)
{
    write_plugin("dt = floor(1000 * dt) / 1000;", "");
    expect_one_cause(shell("stepbench check drag --plugin m.c"), "short steps are lost");
    /* This makes it the midpoint rule, whose error falls to that of a rounded dt. */
    write_plugin("dt = (float)dt; const sb_vec3 x = body->x, v = body->v;",
                 "const sb_vec3 u = sb_add_scaled(v, dt / 2, a); body->x = sb_add_scaled(x, dt, u); "
                 "body->v = sb_add_scaled(v, dt, sb_acceleration(body, t + dt / 2, sb_add_scaled(x, dt / 2, v), u));");
    const outcome run = shell("stepbench check drag --plugin m.c --thorough");
    EXPECT_HAS(run.err, "'wrong-limit' on uneven frames");
    EXPECT_HAS(run.err, "values pass through f32: dt");
    cr_expect_eq(count_of(run.err, "assumes even frames"), 0, "%s", run.err);
}

Test(thorough, substeps_of_a_bounded_length_are_no_wrong_limit)
{
    write_plugin("const int n = (int)ceil(dt / 0.001); dt /= n; for (int i = 0; i < n; i++, t += dt) {", "}");
    EXPECT_NEAR(number(SUCCEED("stepbench check drag --plugin m.c --thorough --format csv"), "first", "value"), 1,
                0.05);
    /* Steps of one length, however short dt is, do have a wrong limit. */
    write_plugin("const double n = floor((t + dt) * 64) - floor(t * 64); dt = 1.0 / 64; for (int i = 0; i < n; i++) {",
                 "}");
    expect_status(shell("stepbench check drag --plugin m.c"), 1);
}

Test(thorough, a_crash_or_a_hang_in_the_extra_runs_only_warns)
{
    write_plugin("if (body->v.z != 0) abort();", "");
    EXPECT_HAS(SUCCEED("stepbench check drag --plugin m.c").err, "warning: my-method crashed");
    expect_refusal(shell("stepbench check drag --plugin m.c --expect-order 2"), 1, "order 2 is expected");
    expect_refusal(shell("stepbench check drag --plugin m.c --thorough"), 3, "crashed");
    write_plugin("for (volatile sb_real z = body->v.z; z != 0;) continue;", "");
    EXPECT_HAS(SUCCEED("stepbench check drag --plugin m.c --timeout 1").err, "warning: my-method timed out");
}

Test(thorough, of_the_built_in_methods_only_position_verlet_fails)
{
    const outcome run =
        shell("stepbench check drag --method all --thorough --format csv | grep ,fail | cut -d, -f1,3 | uniq");
    cr_expect_str_eq(run.out, "stormer,order_on_frames\n");
    EXPECT_HAS(run.err, "assumes even frames");
}

Test(thorough, correct_code_raises_no_alarm)
{
    write_plugin("", "");
    cr_expect_str_eq(SUCCEED("stepbench check --plugin m.c && stepbench check --plugin m.c --thorough && "
                             "stepbench check --plugin m.c --thorough --precision f32")
                         .err,
                     "");
    /* A slope by finite differences is as noisy as f32. */
    write_plugin("sb_vec3 w = body->v; w.x += 1e-8; sb_real j = (sb_acceleration(body, t, body->x, w).x - "
                 "sb_acceleration(body, t, body->x, body->v).x) / 1e-8;",
                 "body->v.x += dt * dt * j * a.x / 4;");
    cr_expect_str_eq(SUCCEED("stepbench check drag --plugin m.c --thorough").err, "");
}

Test(thorough, a_cause_needs_its_evidence)
{
    /* A grid is no f32, and a mistake along z does not explain a flat problem. */
    write_plugin("", "body->x.x = round(body->x.x * 1e7) / 1e7;");
    EXPECT_LACKS(shell("stepbench check drop --plugin m.c --thorough").err, "f32");
    write_plugin("sb_real z = body->x.z;", "body->x.z = z;");
    const outcome run = shell("stepbench check drag --plugin m.c --expect-order 2 2>&1 >out | head -n 2");
    EXPECT_HAS(run.out, "behaves like semi-implicit-euler");
    write_plugin("", "");
    EXPECT_LACKS(expect_status(shell("stepbench check cannon --plugin m.c --snap 1"), 1).err, "cause");
    /* A force that jumps costs any method its order. */
    EXPECT_LACKS(expect_status(shell("stepbench new step >m.ini && stepbench check custom --ax 'sign(t - 0.37)' "
                                     "--t-end 1 --method m.ini --expect-order 2"),
                               1)
                     .err,
                 "cause");
}

Test(thorough, a_method_that_misses_its_order_is_not_recorded)
{
    const char *const run = "stepbench check drag --baseline b.json --method";
    expect_refusal(shell("%s \"$SOURCE/tests/cli/mistakes/rk4-row.ini\" --update --thorough", run), 1, "not written");
    SUCCEED("test ! -e b.json && %s rk4 --update --thorough && %s rk4 && %s rk4 --thorough", run, run, run);
}

Test(thorough, a_program_is_tried_on_its_own_problem)
{
    write_text(
        "fall.awk",
        "BEGIN { y = 100; print \"t y vy\"; print 0, y, 0 }\n"
        "{ t += $1; h = $1 > cap ? cap : $1; v -= 9.81*h; y += v*h; printf \"%.17g %.17g %.17g\\n\", t, y, v }\n");
    const char *const run = "stepbench check drop --expect-order 1 --thorough --format csv --exec";
    cr_expect_str_eq(cell(SUCCEED("%s 'awk -v cap=9 -f fall.awk {frames}'", run), "quantity=order_on_frames", "status"),
                     "pass");
    expect_one_cause(shell("%s 'awk -v cap=0.1 -f fall.awk {frames}'", run), "dt is capped");
}
