/* The logs come from little programs that share no code with ours: awk's in f64, and loops here in f32. */
#include <stdio.h>

#include "tests/cli/log_programs.h"

CLI_SUITE(diagnose);

Test(diagnose, names_the_method_at_any_number_of_digits)
{
    const char *const formats[] = {"%.3f", "%.6f", "%.5g", "%.9e", "%.17g"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        write_log((program){.step = SEMI_IMPLICIT, .start = "x = 1/7; y = 22/7; vx = 100/9", .format = formats[i]});
        const outcome run = DIAGNOSE("--problem drag");
        EXPECT_MATCH(run, "semi-implicit-euler", "euler");
        cr_expect(!matches(run, "box2d-v2"), "%s", run.out);
        cr_expect_eq(number(run, "first", "dt"), 1.0 / 60);
        cr_expect_eq(number(run, "first", "rows"), 61);
    }
}

/* Under gravity alone, either Euler is off by g h t/2. */
Test(diagnose, gives_the_error_and_a_better_method)
{
    write_log((program){.step = EULER, "0", "-9.81", "y = 100; vx = vy = 0; h = 0.02; n = 100"});
    const outcome run = DIAGNOSE("--problem drop");
    cr_expect_str_eq(cell(run, "first", "match"), UNDAMPED_EULER);
    EXPECT_NEAR(number(run, "first", "error"), 9.81 * 0.02 * 2 / 2, 1e-11);
    EXPECT_FINDING(run, "trapezoid would be exact");
}

Test(diagnose, matches_all_methods_that_are_one_on_the_problem)
{
    write_log((program){.step = TRAPEZOID, "0", "-9.81", "y = 100; n = 30000; h = 0.0001"});
    const outcome run = DIAGNOSE("--problem drop");
    const char *const exact[] = {"trapezoid", "rk4", "velocity-verlet", "yoshida6", "implicit-midpoint", "gsl-rk4"};
    for (size_t i = 0; i < sizeof exact / sizeof *exact; i++)
        EXPECT_MATCH(run, exact[i], "backward-euler");
    EXPECT_FINDING(run, "equals the true motion");
}

Test(diagnose, tells_close_neighbours_apart_if_the_digits_do)
{
    program golf = {.step = MIDPOINT, "-0.005*sqrt(vx*vx + vy*vy)*vx", "-9.81 - 0.005*sqrt(vx*vx + vy*vy)*vy"};
    write_log(golf);
    cr_expect_str_eq(cell(DIAGNOSE("--problem golf"), "first", "match"), "euler-richardson");
    golf.format = "%.3f";
    write_log(golf);
    const outcome coarse = DIAGNOSE("--problem golf");
    EXPECT_MATCH(coarse, "heun", "euler");
    EXPECT_FINDING(coarse, "digits are too few");

    SUCCEED("stepbench run drag --method gsl-rk4 --format csv >log.csv");
    cr_expect_str_eq(cell(DIAGNOSE("--problem drag"), "first", "match"), "gsl-rk4");
}

Test(diagnose, follows_a_game_in_f32_with_a_summed_clock)
{
    FILE *log = fopen(strtok((char *)SUCCEED("echo \"$PWD/log.csv\"").out, "\n"), "w");
    cr_assert(log);
    const float h = 1.0F / 60;
    float t = 0, x = 0, y = 0, vx = 20, vy = 20;
    fputs("t,x,y\n", log);
    for (int i = 0; i <= 2000; i++, t += h) {
        fprintf(log, "%.6f,%.6f,%.6f\n", (double)t, (double)x, (double)y);
        vx /= 1 + h * 0.5F;
        vy = (vy - h * 9.81F) / (1 + h * 0.5F);
        x += vx * h;
        y += vy * h;
    }
    fclose(log);
    const outcome run = DIAGNOSE("--problem drag");
    EXPECT_MATCH(run, "box2d-v2", "box2d");
    cr_expect_eq(number(run, "first", "dt"), 1.0 / 60);
    EXPECT_FINDING(run, "in f32");
    cr_expect_str_eq(cell(DIAGNOSE("--problem drag --precision f64"), "first", "match"), "none");
}

Test(diagnose, does_not_blame_f32_for_a_rounded_number)
{
    write_log((program){.step = SEMI_IMPLICIT, "-20/3*x", "0", "x = 0.3; vx = vy = 0; n = 300", "%.6f"});
    const char *const rounded[] = {"spring --set k=6.66667", "custom --ax '-6.66667*x'"};
    for (size_t i = 0; i < 2; i++) {
        const outcome run = SUCCEED("stepbench diagnose log.csv --format csv --problem %s", rounded[i]);
        EXPECT_FINDING(run, "is semi-implicit-euler");
        EXPECT_FINDING(run, "is rounded");
        cr_expect(!strstr(run.out, "in f32") && !strstr(run.out, "in f64"), "%s", run.out);
    }
    EXPECT_FINDING(DIAGNOSE("--problem spring --set k=6.666"), "semi-implicit-euler does with k = 6.6666");

    /* The error of an exact method is then the parameter's, and no other method would mend it. */
    write_log((program){.step = TRAPEZOID, "0", "-20/3", "vx = vy = 0; n = 120", "%.6f"});
    EXPECT_FINDING(DIAGNOSE("--problem drop --set gy=-6.66667"), "not from the method");
}

/* Damping by max(0, 1 - c dt) stops the body in one step, while in truth it goes on for v/c. */
Test(diagnose, a_bare_zero_is_as_exact_as_the_numbers_beside_it)
{
    write_log((program){.step = "vx = vy = 0", .start = "vx = 12; vy = 0"});
    const outcome run = DIAGNOSE("--problem drag --set c=100,gy=0");
    EXPECT_MATCH(run, "jolt", "rk4");
    EXPECT_NEAR(number(run, "first", "error"), 0.12, 1e-12);
    cr_expect(!strstr(run.out, "equals the true motion"), "%s", run.out);
}

Test(diagnose, reads_a_pendulum_in_degrees)
{
    SUCCEED("awk 'BEGIN { print \"t,angle (deg)\"; a = 1; for (i = 0; i < 99; i++) { "
            "printf \"%%.2f,%%.5f\\n\", i/50, a*45/atan2(1, 1); w -= sin(a)/50; a += w/50 } }' >log.csv");
    const outcome run = DIAGNOSE("--problem pendulum");
    EXPECT_MATCH(run, "semi-implicit-euler", "euler");
    SUCCEED("sed -i 's/ (deg)//' log.csv");
    EXPECT_FINDING(DIAGNOSE("--problem pendulum"), "if it is in degrees");
}

Test(diagnose, allows_for_an_orbit_amplifying_the_rounded_start)
{
    write_log((program){.step = SEMI_IMPLICIT,
                        "-x/(x*x + y*y)^1.5",
                        "-y/(x*x + y*y)^1.5",
                        "x = 0.43214; y = 0.01234; vx = 0.10004; vy = 1.80004; n = 3000",
                        "%.4f"});
    const outcome run = DIAGNOSE("--problem orbit");
    EXPECT_MATCH(run, "semi-implicit-euler", "leapfrog");
}

Test(diagnose, takes_uneven_times_as_printed_or_as_rounded)
{
    const char *const time_formats[] = {"%.17g", "%.4f"};
    for (size_t i = 0; i < 2; i++) {
        write_log(
            (program){.step = TRAPEZOID, .time_format = time_formats[i], .before_step = "h = 0.02 + 0.01*sin(i*i)"});
        const outcome run = DIAGNOSE("--problem drag");
        EXPECT_MATCH(run, "trapezoid", "semi-implicit-euler");
    }
}

Test(diagnose, finds_a_dt_that_the_printed_times_hide)
{
    write_log((program){.step = EULER, .start = "h = 0.0123456789", .time_format = "%.3f"});
    outcome run = DIAGNOSE("--problem drag");
    cr_expect_str_eq(cell(run, "first", "match"), "euler");
    EXPECT_NEAR(number(run, "first", "dt"), 0.0123456789, 1e-13);

    write_log((program){.step = EULER, .start = "h = 1/240", .time_format = "%.2f"});
    run = DIAGNOSE("--problem drag");
    cr_expect_str_eq(cell(run, "first", "match"), "euler");
    cr_expect_eq(number(run, "first", "dt"), 1.0 / 240);
}

Test(diagnose, coarse_times_excuse_no_wrong_coefficient)
{
    write_log((program){.step = SEMI_IMPLICIT, .ay = "-9.8 - 0.5*vy", .format = "%.6f", .time_format = "%.2f"});
    const outcome run = DIAGNOSE("--problem drag");
    cr_expect_str_eq(cell(run, "first", "match"), "none");
    EXPECT_FINDING(run, "semi-implicit-euler does with gy = -9.8.");
    cr_expect(matches(DIAGNOSE("--problem drag --set gy=-9.8"), "semi-implicit-euler"));
}

/* x'' = -x + 3 cos 2t has the solution x = -cos 2t. */
Test(diagnose, gives_the_force_the_times_of_the_file)
{
    SUCCEED("awk 'BEGIN { print \"t,x,vx\"; for (t = 5; t < 7; t += 1/64) "
            "printf \"%%.17g,%%.9f,%%.9f\\n\", t, -cos(2*t), 2*sin(2*t) }' >log.csv");
    cr_expect_lt(number(DIAGNOSE("--problem spring --set f=3,omega=2"), "first", "error"), 3e-9);
    cr_expect_lt(number(DIAGNOSE("--problem custom --ax '-x + 3*cos(2*t)'"), "first", "error"), 3e-9);

    write_log((program){.step = EULER, "-x + 3*cos(2*t)", "-y", "t = sqrt(2); h = 0.01", "%.12g", "%.6f"});
    cr_expect_str_eq(cell(DIAGNOSE("--problem spring --set f=3,omega=2"), "first", "match"), UNDAMPED_EULER);

    /* Under the open parachute, g/c is a steady speed. */
    write_text("log.csv", "t,y,vy\n12.0,500.000,-4.905\n13.0,495.095,-4.905\n14.0,490.190,-4.905\n");
    cr_expect_lt(number(DIAGNOSE("--problem skydiver"), "first", "error"), 1e-10);
}

/* At 60 Hz, step 222 starts at 3.7, but 222*(1/60) rounds to less. So the first program opens a step after the last. */
Test(diagnose, follows_a_jump_however_the_program_tests_its_time)
{
    const char *const tests[] = {"i*h >= 3.7", "t >= 3.7", "i >= 222"};
    const char *const problems[] = {"skydiver --set t_open=3.7,c=0.2,c_open=2",
                                    "custom --ay '-9.81 - (0.2 + 1.8*min(1, 1 + sign(t - 3.7)))*vy'"};
    for (size_t i = 0; i < 6; i++) {
        char ay[60];
        snprintf(ay, sizeof ay, "-9.81 - (%s ? 2 : 0.2)*vy", tests[i / 2]);
        write_log((program){.step = EULER, "0", ay, "vx = vy = 0; n = 300", i % 2 ? "%.5f" : "%.17g", "%.5f"});
        for (size_t k = 0; k < 2; k++) {
            const outcome run = SUCCEED("stepbench diagnose log.csv --format csv --problem %s", problems[k]);
            cr_expect_str_eq(cell(run, "first", "match"), k ? UNDAMPED_EULER : "euler", "%s: %s", tests[i / 2],
                             run.out);
            cr_expect(!strstr(run.out, "f32"), "%s: %s", tests[i / 2], run.out);
        }
    }
}

Test(diagnose, takes_a_missing_velocity_from_the_settings)
{
    write_log((program){.step = EULER, .start = "vx = 7", .positions_only = true});
    cr_expect_str_eq(cell(DIAGNOSE("--problem drag --set vx=7"), "first", "match"), "euler");
    const outcome run = DIAGNOSE("--problem drag");
    cr_expect_str_eq(cell(run, "first", "match"), "none");
    EXPECT_FINDING(run, "no start velocity");
}

Test(diagnose, whole_pixels_are_exact_when_snapped)
{
    write_log((program){.step = SEMI_IMPLICIT "; x = int(x + 0.5); y = int(y + 0.5)",
                        "0",
                        "900",
                        "x = 10; y = 400; vx = 130; vy = -307; h = 0.02",
                        "%.0f",
                        "%.2f",
                        .positions_only = true});
    const outcome run = DIAGNOSE("--problem cannon --set gy=900,vx=130,vy=-307 --snap 1");
    EXPECT_MATCH(run, "semi-implicit-euler", "trapezoid");
}

Test(diagnose, a_method_that_overflows_is_a_result)
{
    write_log((program){.step = EULER, "-x", "-y", "h = 3; n = 700"});
    const outcome run = DIAGNOSE("--problem spring");
    cr_expect_str_eq(cell(run, "first", "match"), UNDAMPED_EULER);
    cr_expect_str_eq(cell(run, "first", "error"), "inf");
    cr_expect_eq(number(run, "first", "rows"), 701);
    EXPECT_FINDING(run, "blows up");
}

Test(diagnose, reads_standard_input_and_draws)
{
    const outcome run = SUCCEED("\"$SOURCE/examples/logs/throw.py\" | cmp - \"$SOURCE/examples/logs/throw.csv\" && "
                                "stepbench diagnose - --problem drag --set c=0.3 --plot a.svg "
                                "<\"$SOURCE/examples/logs/throw.csv\"");
    EXPECT_HAS(run.out, "This is semi-implicit-euler");
    const outcome picture = SUCCEED("cat a.svg");
    EXPECT_HAS(picture.out, "semi-implicit-euler (match)");
    EXPECT_HAS(picture.out, "reference");
}

Test(diagnose, refuses_what_it_cannot_use)
{
    const struct {
        const char *log, *options, *word;
    } cases[] = {
        {"t,x\n0,0\n1,1\n", "", "--problem"},
        {"t,x\n0,0\n1,1\n", "--problem figure-eight", "3 particles"},
        {"t,x\n0,0\n", "--problem drag", "log.csv:2: this is the only row"},
        {"t,x\n0,0\n1,1x\n", "--problem drag", "log.csv:3"},
        {"t,x\n0,0\n1,inf\n", "--problem drag", "log.csv:3"},
        {"t,x\n0.00,0\n0.02,1\n0.04,2\n0.04,2\n0.06,3\n", "--problem drag", "log.csv:5: the time does not increase"},
        {"0,0\n1,1\n", "--problem drag", "above \"0,0\": name the columns, as in --columns t,x,y"},
        {"t,x,pos_x\n0,0,0\n", "--problem drag", "could be x: choose with --columns"},
        {"t (weeks),x\n0,0\n", "--problem drag", "not known for the time: name it with --columns"},
        {"0,0\n", "--problem drag --columns x,y", "log.csv: --columns must name t"},
        {"0,0\n", "--problem drag --columns t,q", "log.csv: --columns: \"q\" is none of"},
        {"0,0\n", "--problem drag --columns t,x,y", "3 columns that --columns names: it is too short"},
        {"t,x\n-1e308,0\n1e308,1\n", "--problem drag", "past the limits"},
        {"t,y\n0,-1.00\n1,1.00\n", "--problem bounce", "log.csv:2: the first row is beyond the wall ymin=0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("log.csv", cases[i].log);
        expect_refusal(shell("stepbench diagnose log.csv %s", cases[i].options), 2, cases[i].word);
    }
    expect_refusal(shell("stepbench diagnose absent.csv --problem drag"), 2, "absent.csv");
}
