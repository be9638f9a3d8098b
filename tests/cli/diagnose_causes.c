/* What `diagnose` says of a log that nothing matches, of parameters to fit, and of many files. */
#include <stdio.h>

#include "tests/cli/log_programs.h"

CLI_SUITE(diagnose_causes);

#define TEXT_OF(run, column) cell(run, "first", column)
#define EXPECT_NEAREST(run, method, other)                                                                      \
    cr_expect(lists(run, "nearest", method) && !lists(run, "nearest", other), "%s, not %s:\n%s", method, other, \
              (run).out)

static void expect_cause(outcome run, const char *cause, const char *method, const char *change)
{
    cr_expect_str_eq(TEXT_OF(run, "match"), "none", "%s", run.out);
    cr_expect_str_eq(TEXT_OF(run, "cause"), cause, "%s", run.out);
    EXPECT_NEAREST(run, method, "yoshida6");
    EXPECT_FINDING(run, change);
}

Test(diagnose_causes, a_match_has_none)
{
    write_log((program){.step = EULER});
    const outcome run = DIAGNOSE("--problem drag");
    EXPECT_HAS(run.out, "match,dt,rows,error,finding,nearest,departs,cause,file\neuler,");
    EXPECT_HAS(run.out, ",,,,log.csv\n");
}

Test(diagnose_causes, gives_a_parameter_in_its_fewest_digits)
{
    const char *const formats[] = {"%.3f", "%g", "%.17g"};
    for (size_t i = 0; i < 3; i++) {
        write_log((program){.step = SEMI_IMPLICIT, "-0.51*vx", "-9.81 - 0.51*vy", .format = formats[i]});
        expect_cause(DIAGNOSE("--problem drag"), "parameter", "semi-implicit-euler", "euler does with c = 0.51.");
    }
    write_log((program){.step = MIDPOINT, "-37*x", "-37*y", "x = 1; n = 400", "%.5f"});
    expect_cause(DIAGNOSE("--problem spring"), "parameter", "euler-richardson", "with k = 37.");
}

Test(diagnose_causes, finds_parameters_that_act_late)
{
    write_log((program){.step = SEMI_IMPLICIT "; if (y < 0) { y = 0; vy *= -0.65 }",
                        "0",
                        "-9.81",
                        "y = 1.23456789; vx = vy = 0; n = 90",
                        "%.5f"});
    expect_cause(DIAGNOSE("--problem bounce --impact clamp"), "parameter", "semi-implicit-euler", "restitution = 0.65");
    expect_cause(DIAGNOSE("--problem bounce --set restitution=0.65"), "impact", "semi-implicit-euler",
                 "semi-implicit-euler does with --impact clamp");
    const outcome both = DIAGNOSE("--problem bounce --method euler,semi-implicit-euler");
    expect_cause(both, "", "semi-implicit-euler", "would match with --impact clamp, restitution = 0.65.");

    write_log((program){.step = EULER, "0", "-9.81 - (t >= 12 ? 2 : 0.18)*vy", "vx = vy = 0; h = 1/4", "%.6f"});
    expect_cause(DIAGNOSE("--problem skydiver --method euler,rk4"), "parameter", "euler", "with t_open = 12.");
}

Test(diagnose_causes, tells_times_and_positions_that_are_out_of_step)
{
    const program driven = {.step = EULER, "-x + 3*cos(2*t)", "-y", "h = 0.05", "%.6f"};
    const struct {
        const char *edit, *change;
    } cases[] = {
        {"NR > 2 { $1 = sprintf(\"%.2f\", $1 - 0.05) } NR != 2", "if the times are a step behind."},
        {"NR > 1 { $1 = sprintf(\"%.2f\", $1 + 0.05) } 1", "if the times are a step ahead."},
        {"NR > 1 { a = $2; b = $3; if (NR > 2) { $2 = x; $3 = y } x = a; y = b } 1", "positions are a step behind."},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_log(driven);
        SUCCEED("awk -F, -v OFS=, '%s' log.csv >edited && mv edited log.csv", cases[i].edit);
        expect_cause(DIAGNOSE("--problem spring --set f=3,omega=2"), "time-shift", "euler", cases[i].change);
    }
}

Test(diagnose_causes, tells_a_late_start)
{
    write_log((program){.step = "if (i >= 2) { " EULER " }"});
    outcome run = DIAGNOSE("--problem drag");
    expect_cause(run, "late-start", "euler", "euler does from row 3 on");
    cr_expect_eq(number(run, "first", "departs"), 2);

    /* Without the start and without velocities, the log could as well have another start velocity. */
    write_log((program){.step = MIDPOINT, .positions_only = true});
    SUCCEED("sed -i 2d log.csv");
    expect_cause(DIAGNOSE("--problem drag"), "parameter|late-start", "euler-richardson",
                 "richardson does from the problem's own start");
}

Test(diagnose_causes, counts_substeps)
{
    write_log((program){.step = "h /= 4; for (j = 0; j < 4; j++) { " EULER " } h *= 4"});
    expect_cause(DIAGNOSE("--problem drag"), "substeps", "euler", "euler does at 4 steps a row");
    write_log((program){.step = "h /= 100; for (j = 0; j < 100; j++) { " SEMI_IMPLICIT " } h *= 100",
                        .start = "h = 0.1; n = 20",
                        .format = "%.7f"});
    expect_cause(DIAGNOSE("--problem drag"), "substeps", "semi-implicit-euler", "euler does at 100 steps a row");
}

Test(diagnose_causes, a_wrong_step_gets_no_cause)
{
    write_log(
        (program){.step = "u1 = vx; " MIDPOINT "; vx = (vx + u1)/2", "-sin(x)", "0", "x = 1; vx = vy = 0; h = 0.1"});
    const outcome run = DIAGNOSE("--problem pendulum");
    expect_cause(run, "", "euler-richardson", "in velocity");
    EXPECT_NEAREST(run, "euler-richardson", "backward-euler");
    cr_expect_eq(number(run, "first", "departs"), 2);
    EXPECT_LACKS(run.out, "Check the parameters");
}

Test(diagnose_causes, says_which_half_of_the_step_is_wrong)
{
    write_log((program){.step = "x += vx; y += vy; vy -= 9.81*h", .start = "h = 0.02"});
    EXPECT_FINDING(DIAGNOSE("--problem drop"), "look at how the position is updated");
    write_log((program){.step = EULER, "-x", "0", "x = 2; vx = vy = 0; h = 0.05"});
    EXPECT_FINDING(DIAGNOSE("--problem pendulum"), "look at the force");
}

/* It is turned round but not lifted out of the floor, and so is turned round again at each step. */
Test(diagnose_causes, a_ball_that_jitters_in_the_floor_is_no_measurement)
{
    SUCCEED("awk 'BEGIN { print \"t,y,vy\"; y = 1; for (i = 0; i <= 150; i++) { printf \"%%.2f,%%.6f,%%.6f\\n\", i/50, "
            "y, v; v -= 9.81/50; y += v/50; if (y < 0) v *= -0.8 } }' >log.csv");
    const outcome run = DIAGNOSE("--problem bounce");
    expect_cause(run, "", "semi-implicit-euler", "an impact");
    EXPECT_LACKS(run.out, "measured");
}

/* The force is 0.1% too strong at most. In one step that moves the velocity by 20 roundings, and the position by none.
 */
Test(diagnose_causes, a_position_within_its_rounding_is_no_departure)
{
    SUCCEED(
        "awk 'BEGIN { print \"t,x,vx\"; x = 1; for (i = 0; i <= 300; i++) { printf \"%%.9f,%%.6f,%%.6f\\n\", i/100, "
        "x, v; v -= (x + x^3/1000)/100; x += v/100 } }' >log.csv");
    EXPECT_FINDING(DIAGNOSE("--problem spring --method semi-implicit-euler"), "by 1e-05 in velocity");
}

Test(diagnose_causes, says_where_a_log_departs)
{
    write_log((program){.step = EULER, .start = "h = 0.02", .before_step = "if (i == 39) vx += 0.001"});
    outcome run = DIAGNOSE("--problem drag");
    expect_cause(run, "", "euler", "nearest is euler, which departs at row 41 (t = 0.8)");
    cr_expect_eq(number(run, "first", "departs"), 41);
    EXPECT_FINDING(run, "all steps but 1");

    /* A shift of the rows would leave this one out. */
    write_log((program){.step = EULER, "0", "-9.81", .before_step = "if (i == n - 1) x += 1"});
    run = DIAGNOSE("--problem drop");
    expect_cause(run, "", "euler", "row 61");
}

Test(diagnose_causes, needs_evidence)
{
    /* After 2 s, g = 9.8 has made a difference of 0.02, which is four times the rounding. */
    write_log((program){.step = EULER, "0", "-9.8", "y = 100; vx = vy = 0; h = 0.1; n = 22", "%.2f", "%.6f"});
    expect_cause(DIAGNOSE("--problem drop"), "", "euler", "print more digits");
    write_log((program){.step = EULER, "0", "-9.8", "n = 2"});
    cr_expect_str_eq(TEXT_OF(DIAGNOSE("--problem drop"), "cause"), "");
}

/* With two decimals, these times also allow a dt of 0.09995, which would make up for the weaker gravity. */
Test(diagnose_causes, prefers_a_round_dt_and_a_simple_cause)
{
    write_log((program){.step = EULER, "0", "-9.8", "vx = vy = 0; h = 0.1; n = 50", "%.2f", .positions_only = true});
    const outcome run = DIAGNOSE("--problem drop");
    expect_cause(run, "parameter", "euler", "with gy = -9.8.");
    cr_expect_eq(number(run, "first", "dt"), 0.1);
}

Test(diagnose_causes, fits_parameters_for_a_match)
{
    write_log((program){.step = MIDPOINT, "-7.31*x - 0.21*vx", "-7.31*y - 0.21*vy", "x = 1; h = 0.05"});
    expect_cause(DIAGNOSE("--problem spring"), "", "euler-richardson", "Check the parameters");
    const outcome run = DIAGNOSE("--problem spring --fit k,c");
    EXPECT_MATCH(run, "euler-richardson", "rk4");
    EXPECT_NEAR(number(run, "first", "k"), 7.31, 1e-10);
    EXPECT_NEAR(number(run, "first", "c"), 0.21, 1e-10);
    cr_expect_lt(number(run, "first", "residual"), 1e-12);
    cr_expect_str_eq(TEXT_OF(run, "nearest"), "");
}

/* Only g/l matters to the motion, and m not at all. */
Test(diagnose_causes, fits_a_model_and_says_what_is_not_determined)
{
    write_text("m.ini",
               "[model]\nx'' = -w2*sin(x)\n[set]\ng = 9.81\nl = 1\nw2 = g/l\nx = 1\n[invariants]\nweight = m\n");
    write_log((program){.step = EULER, "-9.81/2.5*sin(x)", "0", "x = 1; vx = vy = 0"});
    outcome run = DIAGNOSE("--problem m.ini --set m=3 --method euler,heun --fit l,m");
    cr_expect_str_eq(TEXT_OF(run, "match"), "euler");
    EXPECT_NEAR(number(run, "first", "l"), 2.5, 1e-10);
    cr_expect_str_eq(TEXT_OF(run, "m"), "");
    run = DIAGNOSE("--problem m.ini --set m=3 --method euler,heun --fit g,l");
    cr_expect_str_eq(TEXT_OF(run, "l"), "");
    EXPECT_FINDING(run, "do not determine g, l");
}

/* The noise is uniform within 0.035, so its standard deviation is 0.0202. For y = y0 + v t + g t^2/2 at n even times
 * over a span T, the standard error of g is then 0.0202 sqrt(720/n)/T^2, or 0.0096. */
Test(diagnose_causes, fits_measured_data)
{
    SUCCEED("awk 'BEGIN { print \"t,y\"; r = 1; for (i = 0; i < 200; i++) { t = i/100; r = r*16807 %% 2147483647; "
            "printf \"%%.2f,%%.4f\\n\", t, 30 + 2*t - 9.7*t*t/2 + 0.07*(r/2147483647 - 0.5) } }' >log.csv");
    EXPECT_FINDING(DIAGNOSE("--problem drop"), "as measured ones do");
    const outcome run = DIAGNOSE("--problem drop --fit gy,vy");
    cr_expect_str_eq(TEXT_OF(run, "match"), "none");
    EXPECT_NEAR(number(run, "first", "gy"), -9.7, 0.03);
    EXPECT_NEAR(number(run, "first", "vy"), 2, 0.03);
    EXPECT_NEAR(number(run, "first", "residual"), 0.0202, 0.002);
    EXPECT_NEAR(strtod(strstr(run.out, "+/-") + 3, NULL), 0.0096, 0.001);
}

Test(diagnose_causes, refuses_what_cannot_be_fitted)
{
    write_log((program){.step = EULER});
    const char *const cases[][2] = {{"k", "drag has no parameter 'k'"},
                                    {"c=1", "only names"},
                                    {"c,c", "twice"},
                                    {"ymin", "no value to start from"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench diagnose log.csv --problem drag --fit %s", cases[i][0]), 2, cases[i][1]);
}

Test(diagnose_causes, takes_many_files)
{
    write_log((program){.step = EULER, .start = "vx = 7"});
    SUCCEED("mv log.csv first.csv && echo hello >junk.csv");
    /* This one has the problem's start velocity, which the first must not have changed. */
    write_log((program){.step = TRAPEZOID, .positions_only = true});
    const outcome run = shell("stepbench diagnose first.csv junk.csv log.csv absent.csv --problem drag --format csv");
    cr_expect_eq(run.status, 2);
    cr_expect_eq(row_count(run), 4);
    EXPECT_HAS(run.err, "junk.csv");
    EXPECT_HAS(run.err, "absent.csv");
    cr_expect_str_eq(cell(run, "file=first.csv", "match"), "euler");
    cr_expect_str_eq(cell(run, "file=junk.csv", "match"), "");
    EXPECT_HAS(cell(run, "file=log.csv", "match"), "trapezoid");
    EXPECT_HAS(SUCCEED("stepbench diagnose first.csv log.csv --problem drag").out, "This is euler");
    expect_refusal(shell("stepbench diagnose first.csv log.csv --problem drag --plot a.svg"), 2, "one file");
}

/* A chain of 100 masses, by semi-implicit Euler. */
Test(diagnose_causes, takes_a_large_model)
{
    write_text(
        "chain.awk",
        "BEGIN { n = 100; h = 0.1; print \"[model]\" >\"m.ini\"; printf \"t\"\n"
        "for (i = 1; i <= n; i++) { x[i] = sin(i*i); printf \",u%d,vu%d\", i, i\n"
        "print \"u\" i \"'' = k*(\" (i > 1 ? \"u\" i - 1 : 0) \" - 2*u\" i \" + \" (i < n ? \"u\" i + 1 : 0) \")\" "
        ">\"m.ini\" }\n print \"[set]\\nk = 2\" >\"m.ini\"\n"
        "for (s = 0; s < 30; s++) { printf \"\\n%.1f\", s*h\n"
        "for (i = 1; i <= n; i++) printf \",%.5f,%.5f\", x[i], v[i]\n"
        "for (i = 1; i <= n; i++) v[i] += h*2*(x[i - 1] - 2*x[i] + x[i + 1])\n"
        "for (i = 1; i <= n; i++) x[i] += h*v[i] }\n print \"\" }\n");
    SUCCEED("awk -f chain.awk >log.csv");
    cr_expect_str_eq(TEXT_OF(DIAGNOSE("--problem m.ini --method euler,semi-implicit-euler,rk4"), "match"),
                     "semi-implicit-euler");
    expect_cause(DIAGNOSE("--problem m.ini --set k=2.1 --method euler,semi-implicit-euler,rk4"), "parameter",
                 "semi-implicit-euler", "with k = 2.");
}
