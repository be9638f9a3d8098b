/* Numbers as users type them: with units, as formulas, and as formulas of other settings. */
#include "cli/base/numbers.h"

#include "tests/cli/shell.h"

CLI_SUITE(numbers);

static double value_of(bool (*read)(const char *, double *), const char *text)
{
    double value;
    return read(text, &value) ? value : NAN;
}

Test(numbers, units_apply_to_plain_numbers_and_to_formulas)
{
    cr_expect_eq(value_of(read_duration, "1/60"), 1.0 / 60);
    cr_expect_eq(value_of(read_duration, "60 Hz"), 1.0 / 60);
    cr_expect_eq(value_of(read_duration, "1/3hz"), 1 / (1.0 / 3));
    cr_expect_eq(value_of(read_duration, "1e-1ms"), 0.1 / 1000);
    cr_expect_eq(value_of(read_duration, "2*PI"), 2 * M_PI);
    cr_expect_eq(value_of(read_duration, "2*30hz"), 1.0 / 60);
    cr_expect_eq(value_of(read_duration, "(1 + 3) ms"), 0.004);
    cr_expect_eq(value_of(read_count, "1.5M"), 1500000);
    cr_expect_eq(value_of(read_count, "2^10"), 1024);
    const char *const refused[] = {"1+500ms", "1s+1ms", "ms", "sqrt(-1)", "1/0", "2pi", "1,5", "t", ""};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        cr_expect(isnan(value_of(read_duration, refused[i])), "%s", refused[i]);
    cr_expect(isnan(value_of(read_count, "pi")));
}

Test(numbers, a_comma_or_a_comparison_within_a_formula_belongs_to_it)
{
    const outcome run =
        SUCCEED("stepbench run drop --set 'z=max(1, 5),vz=if(1<=2,3,4)' --vary 'x=hypot(3,4),0:2*pi:1+2'"
                " --dt 'min(pi/4,1)' --t-end pi/2 --format csv");
    cr_expect_eq(number(run, "particle=0,step=0", "z"), 5);
    cr_expect_eq(number(run, "particle=0,step=0", "vz"), 3);
    cr_expect_eq(number(run, "particle=0,step=0", "x"), 5);
    cr_expect_eq(number(run, "particle=2,step=0", "x"), M_PI);
    cr_expect_eq(number(run, "particle=3,step=2", "t"), M_PI / 2);
    expect_refusal(shell("stepbench run --t-end '2*tau'"), 2, "unknown name at 'tau'");
}

static const char circle[] = "[scenario]\nproblem = orbit\nsteps = 1\n[set]\nmu = 2^2\nx = 1\nvy = sqrt(mu/x)\n"
                             "vz = if(vy >= 2, 0, 1)\n";

Test(numbers, a_line_of_set_uses_those_above_as_the_command_line_leaves_them)
{
    write_text("a.ini", circle);
    cr_expect_eq(number(SUCCEED("tr a-z A-Z <a.ini >b.ini && stepbench run b.ini --format csv"), "first", "vy"), 2);
    cr_expect_eq(number(SUCCEED("stepbench run a.ini --set mu=9 --format csv"), "first", "vy"), 3);
    cr_expect_eq(number(SUCCEED("stepbench run a.ini --set mu=-1,vy=1 --format csv"), "first", "vz"), 1);
    const outcome run = SUCCEED("stepbench run a.ini --vary x=1,16 --format csv");
    cr_expect_eq(number(run, "particle=0,step=0", "vz"), 0);
    cr_expect_eq(number(run, "particle=1,step=0", "vy"), 0.5);
    cr_expect_eq(number(run, "particle=1,step=0", "vz"), 1);

    expect_refusal(shell("stepbench run a.ini --vary x=1,-1"), 2, "a.ini:7");
    expect_refusal(shell("stepbench run a.ini --vary x=1,2 --vary mu=1,2,3"), 2, "pair by position");
    expect_refusal(shell("sed 's/2^2/x/' a.ini >b.ini && stepbench run b.ini"), 2, "lines above");
    expect_refusal(shell("sed 's/(mu/(mv/' a.ini >b.ini && stepbench run b.ini"), 2, "did you mean 'mu'");
    write_text("c.ini", "[scenario]\nproblem = drag\n[set]\nc = 2\ngy = -5*c\n");
    expect_refusal(shell("stepbench run c.ini --set friction=0.5"), 2, "set c itself");
}

Test(numbers, a_parameter_may_serve_only_other_lines_or_have_the_name_of_a_function)
{
    write_text("a.ini", "[scenario]\nproblem = custom\nax = floor + max\n[set]\nhalf = 1\nfloor = 2*half\n"
                        "max = floor(floor + 0.5)\n");
    const outcome run = SUCCEED("stepbench run a.ini --dt 1 --steps 1 --method euler --format csv");
    cr_expect_eq(number(run, "last", "vx"), 4);
    EXPECT_LACKS(run.err, "no formula uses");
}

static void expect_launch(const char *arguments, double vx, double vy)
{
    const outcome run = SUCCEED("stepbench run %s --steps 1 --format csv", arguments);
    EXPECT_NEAR(number(run, "first", "vx"), vx, 1e-13);
    EXPECT_NEAR(number(run, "first", "vy"), vy, 1e-13);
}

Test(numbers, of_speed_and_angle_the_one_not_given_is_that_of_the_default_velocity)
{
    expect_launch("golf --set speed=130", 120, 50); /* the default is (60, 25), of length 65 */
    expect_launch("golf --set angle=90", 0, 65);
    expect_launch("golf --set speed=130,vx=1", 1, 50);
    expect_launch("drag --set speed=2,angle=30", sqrt(3), 1);
    expect_launch("drop --set speed=3", 3, 0);
}
