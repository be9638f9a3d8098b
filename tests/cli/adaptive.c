/* --rtol, against closed forms, published solutions, and the work of SciPy 1.10's solve_ivp. */
#include "tests/cli/shell.h"

CLI_SUITE(adaptive);

#define CSV " --format csv "
#define SOLVER "'python3 '\"$SOURCE\"'/examples/exec/spring_adaptive.py {rtol} {atol} {t_end}'"

static double number_at(outcome run, size_t row, const char *column)
{
    return strtod(cell_at(run, row, column), NULL);
}

Test(adaptive, a_run_has_a_row_for_each_step_and_lands_on_the_end)
{
    const outcome run = SUCCEED("stepbench run orbit --set ecc=0.9 --rtol 1e-7" CSV);
    const outcome total = SUCCEED("stepbench converge orbit --set ecc=0.9 --rtol 1e-7 --method dopri5" CSV);
    cr_expect_eq(row_count(run), number(total, "first", "steps") + 1);
    cr_expect_eq(number(run, "last", "t"), 2 * M_PI);
    cr_expect_eq(number(run, "last", "error"), number(total, "first", "final_error"));
    cr_expect_eq(number(run, "last", "rejected"), number(total, "first", "rejected"));
    cr_expect_str_empty(cell(total, "first", "dt"));
    /* Two evaluations choose the first step, and each attempt reuses the last of its seven stages. */
    cr_expect_eq(number(total, "first", "force_evals"),
                 2 + 6 * (number(run, "last", "step") + number(run, "last", "rejected")));
}

Test(adaptive, the_work_is_near_scipys)
{
    const struct {
        const char *method;
        double error, evaluations;
    } scipy[] = {
        {"bs3", 5.75e-06, 4352}, {"dopri5", 1.38e-05, 806}, {"dop853", 7.37e-07, 674}}; /* at rtol = atol = 1e-8 */
    for (size_t i = 0; i < sizeof scipy / sizeof *scipy; i++) {
        const outcome run = SUCCEED(
            "stepbench converge orbit --set ecc=0.9 --method %s --rtol 1e-7,3e-8,1e-8,7e-9,3e-9" CSV, scipy[i].method);
        double least = HUGE_VAL;
        for (size_t row = 0; row < row_count(run); row++)
            least = number_at(run, row, "error") <= scipy[i].error ? fmin(least, number_at(run, row, "force_evals"))
                                                                   : least;
        cr_expect_lt(least, 1.35 * scipy[i].evaluations, "%s takes %g", scipy[i].method, least);
    }
}

Test(adaptive, samples_follow_the_cosine_and_leave_the_steps_alone)
{
    const char *const methods[] = {"bs3", "dop853", "radau5", "gsl-rk8pd"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        const outcome run = SUCCEED("stepbench run spring --rtol 1e-9 --sample 0.3 --method %s" CSV, methods[i]);
        const outcome end = SUCCEED("stepbench run spring --rtol 1e-9 --final --method %s" CSV, methods[i]);
        cr_assert_eq(row_count(run), 35);
        for (size_t row = 0; row < 35; row++) {
            cr_expect_eq(number_at(run, row, "t"), fmin(10, 0.3 * (double)row));
            EXPECT_NEAR(number_at(run, row, "x"), cos(number_at(run, row, "t")), 1e-7);
        }
        cr_expect_str_eq(cell(run, "last", "x"), cell(end, "last", "x"));
        cr_expect_str_eq(cell(run, "last", "step"), cell(end, "last", "step"));
    }
}

/* With --final the particles share SIMD registers, and without it they run one by one. */
Test(adaptive, a_particle_does_not_depend_on_its_neighbours)
{
    for (int i = 0; i < 2; i++) {
        const char *precision = i ? "f32" : "f64";
        const outcome alone = SUCCEED("stepbench run orbit --set ecc=0.8 --rtol 1e-5 --precision %s" CSV, precision);
        const outcome many =
            SUCCEED("stepbench run orbit --vary ecc=0:0.8:70 --rtol 1e-5 --final --precision %s" CSV, precision);
        cr_expect_str_eq(cell(many, "last", "vx"), cell(alone, "last", "vx"));
        cr_expect_lt(number(many, "first", "step"), number(many, "last", "step"));
    }
    const outcome each = SUCCEED("stepbench run orbit --vary ecc=0.1,0.8 --rtol 1e-6 --final" CSV);
    const outcome mean = SUCCEED("stepbench converge orbit --vary ecc=0.1,0.8 --rtol 1e-6 --method dopri5" CSV);
    cr_expect_eq(2 * number(mean, "first", "steps"), number(each, "first", "step") + number(each, "last", "step"));
}

/* A throw is a parabola, so the steps grow until one spans the flight: x = 3t and y = 4t - t^2. */
#define SHOT "drop --set x=0,y=0,vx=3,vy=4,gy=-2 --t-end 9 --rtol 1e-8 --method dop853" CSV

Test(adaptive, a_long_step_hides_no_event)
{
    EXPECT_NEAR(number(SUCCEED("stepbench run " SHOT "--stop 'y < 0'"), "last", "x"), 12, 1e-12);
    EXPECT_NEAR(number(SUCCEED("stepbench run " SHOT "--stop 'y > 3.99'"), "last", "t"), 1.9, 1e-12);
    cr_expect_eq(row_count(SUCCEED("stepbench run " SHOT "--stop 'y < 0' --sample 0.75")), 7);

    const outcome section = SUCCEED("stepbench run " SHOT "--at 'sin(10*pi*t) > 0.5'");
    cr_assert_eq(row_count(section), 45);
    cr_expect_lt(number(section, "last", "step"), 10);
    for (size_t row = 0; row < 45; row++)
        EXPECT_NEAR(number_at(section, row, "t"), 1.0 / 60 + 0.2 * (double)row, 1e-12);

    const outcome summary = SUCCEED("stepbench compare " SHOT "--stop 'y < 0' --particles 2");
    EXPECT_NEAR(number(summary, "first", "apex"), 4, 1e-12);
    EXPECT_NEAR(number(summary, "first", "end_t"), 4, 1e-12);
    cr_expect_lt(number(summary, "first", "final_error"), 1e-12);
}

Test(adaptive, walls_and_jumps_keep_the_tolerance)
{
    const outcome balls =
        SUCCEED("stepbench converge bounce --rtol 1e-9 --method dop853,gsl-rk8pd,radau5 --vary ymin=0,0.3" CSV);
    for (size_t row = 0; row < 3; row++) {
        cr_expect_lt(number_at(balls, row, "error"), 1e-9);
        cr_expect_lt(number_at(balls, row, "energy_error"), 1e-9);
        cr_expect_lt(number_at(balls, row, "velocity_error"), 1e-5, "a hop slower than rest_speed may be left out");
    }
    /* From rest, x = 1 - cos(t - 3) once the push has begun. */
    const outcome push = SUCCEED("stepbench run custom --ax 'if(t > 3, 1, 0) - x' --rtol 1e-10 --method dop853" CSV);
    EXPECT_NEAR(number(push, "last", "x"), 1 - cos(7), 1e-9);
    cr_expect_eq(number(SUCCEED("stepbench run custom --ax 'if(t > 3, 1, 0)' --set vx=1 --t-end 3 --rtol 1e-6" CSV),
                        "last", "t"),
                 3);
}

/* From rest, the last velocity is the area under the force. Steps that had grown long would pass over these pulses. */
Test(adaptive, a_jump_is_found_however_its_time_is_written)
{
    const struct {
        const char *force;
        double area;
    } cases[] = {
        {"if(abs(t - 5) < 0.05, 1, 0)", 0.1},
        {"(t - 3 > 0)*(2*t < 6.02)", 0.01},
        {"sin(t) > 0.99", 4 * acos(0.99)},
        {"t - floor(t) < 0.05", 0.5},
        {"floor(t/3)", 12},
        {"1/(t - 4)^2 > 1e4", 0.02},
        {"1 + (sin(t) - sin(t) < 0)", 10},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome run = SUCCEED("stepbench run custom --ax '%s' --rtol 1e-6 --method dop853,radau5 --final "
                                    "--reference none" CSV,
                                    cases[i].force);
        for (size_t row = 0; row < 2; row++)
            EXPECT_NEAR(number_at(run, row, "vx"), cases[i].area, 1e-10);
    }
    const outcome each = SUCCEED("stepbench run custom --ax 'abs(t - 5) < w' --vary w=0.01,0.02 --rtol 1e-5 --final "
                                 "--precision f32 --reference none" CSV);
    EXPECT_NEAR(number_at(each, 0, "vx"), 0.02, 2e-5);
    EXPECT_NEAR(number_at(each, 1, "vx"), 0.04, 2e-5);
    expect_status(shell("stepbench run custom --ax 'floor(1e20*t)/1e20' --rtol 1e-6 --final --reference none "
                        "--max-steps 1000"),
                  3);
}

/* A kick of area 1 around t = 3 leaves x = 7 at t = 10. So a reference that passed over it would be off by 7. */
Test(adaptive, the_reference_finds_the_shortest_kick)
{
    const char *const kicks[] = {"(t > 3 - w)*(t < 3 + w)/(2*w)", "(abs(t - 3) < w)/(2*w)"};
    for (size_t i = 0; i < 2; i++) {
        const outcome run =
            SUCCEED("stepbench run custom --ax '%s' --vary w=1e-5,1e-6 --rtol 1e-8 --final" CSV, kicks[i]);
        for (size_t row = 0; row < 2; row++) {
            EXPECT_NEAR(number_at(run, row, "x"), 7, 1e-7);
            cr_expect_lt(number_at(run, row, "error"), 1e-7);
        }
    }
}

Test(adaptive, the_reference_bears_a_jump_at_the_end_and_a_switch_that_never_flips)
{
    const char *const forces[] = {"t >= 10", "sin(t) - sin(t) < 0"};
    for (size_t i = 0; i < 2; i++)
        EXPECT_NEAR(
            number(SUCCEED("stepbench run custom --ax '(%s) - x' --rtol 1e-8 --final" CSV, forces[i]), "last", "error"),
            0, 1e-20);
}

/* Heun's pair, whose steps go as the square root of the tolerance. */
Test(adaptive, a_tableau_with_second_weights_adapts)
{
    write_text("pair.ini", "[tableau]\na2 = 1\nb = 1/2, 1/2\nembedded = 1, 0\n");
    const outcome run = SUCCEED("stepbench converge spring --method pair.ini --rtol 1e-4,1e-6" CSV);
    EXPECT_NEAR(number(run, "last", "steps") / number(run, "first", "steps"), 10, 0.3);
    EXPECT_NEAR(number(run, "first", "error") / number(run, "last", "error"), 100, 5);
}

/* y = cos t + exp(-1e7 t), and z is its integral. */
static const char STIFF[] = "[model]\ny' = -1e7*(y - cos(t)) - sin(t)\nz' = y\n[set]\ny = 2\n";

Test(adaptive, a_stiff_model_needs_radau5)
{
    write_text("stiff.ini", STIFF);
    const outcome run = SUCCEED("stepbench run stiff.ini --method radau5 --rtol 1e-9 --reference none --final" CSV);
    EXPECT_NEAR(number(run, "last", "y"), cos(10), 1e-8);
    EXPECT_NEAR(number(run, "last", "z"), sin(10) + 1e-7, 1e-8);
    cr_expect_lt(number(run, "last", "step"), 2 * 563, "twice the steps of SciPy's Radau");
    const outcome stuck = expect_status(shell("stepbench run stiff.ini --rtol 1e-6 --reference none --final" CSV), 3);
    EXPECT_HAS(stuck.err, "--method radau5");
    cr_expect_lt(number(stuck, "last", "step"), 5000);
}

Test(adaptive, gsl_steps_a_first_order_model)
{
    write_text("decay.ini", "[model]\nx'' = -x\nu' = -u\n[set]\nx = 1\nu = 3\n[scenario]\nt_end = 2\n");
    const outcome run = SUCCEED("stepbench run decay.ini --method gsl-rkck --rtol 1e-10 --final" CSV);
    EXPECT_NEAR(number(run, "last", "u"), 3 * exp(-2), 1e-9);
    EXPECT_NEAR(number(run, "last", "vx"), -sin(2), 1e-9);
}

/* y = 1/(1/y0 - t), which blows up at t = 0.5 for the first particle, and not before t_end for the second. */
Test(adaptive, a_particle_that_blows_up_leaves_the_others_alone)
{
    write_text("square.ini", "[model]\ny' = y^2\n[vary]\ny = 2, 0.5\n[scenario]\nt_end = 1\nreference = none\n");
    const outcome run = expect_status(shell("stepbench run square.ini --rtol 1e-9 --final" CSV), 3);
    EXPECT_NEAR(number(run, "particle=0", "t"), 0.5, 1e-7);
    EXPECT_NEAR(number(run, "particle=1", "y"), 1, 1e-8);
    EXPECT_HAS(run.err, "blows up");

    const outcome spent = SUCCEED("stepbench compare orbit --rtol 1e-9 --method bs3 --max-steps 40" CSV);
    cr_expect(isinf(number(spent, "first", "error")));
    cr_expect_str_empty(cell(spent, "first", "cost_ns"));
    EXPECT_HAS(spent.err, "--max-steps");
}

Test(adaptive, the_automatic_ladder_ends_at_round_off)
{
    const outcome run = SUCCEED("stepbench converge spring --rtol auto --method dop853" CSV);
    cr_expect_eq(number(run, "first", "rtol"), 1e-3);
    cr_expect_lt(number(run, "last", "error"), 1e-13);
    cr_expect_eq(
        number(SUCCEED("stepbench converge orbit --rtol auto --method bs3 --precision f32" CSV), "last", "rtol"), 1e-6);
    cr_expect_eq(row_count(SUCCEED("stepbench converge drop --rtol auto --method bs3" CSV)), 1);
}

Test(adaptive, both_kinds_share_a_table_and_a_figure)
{
    const outcome run = SUCCEED("stepbench compare orbit --method rk4,bs3 --dt 0.1 --rtol 1e-3,1e-4 --particles 16 "
                                "--cost evaluations --plot work.svg" CSV);
    cr_assert_eq(row_count(run), 4);
    cr_expect_eq(number(run, "method=rk4", "force_evals"), 4 * 63);
    cr_expect_str_empty(cell(run, "method=rk4", "rtol"));
    cr_expect_str_empty(cell(run, "last", "order"));
    EXPECT_NEAR(number(run, "last", "cost_ns") / number(run, "last", "ns_per_particle_step"),
                number(run, "last", "steps"), 1e-9);
    SUCCEED("grep -q 'rk4, fixed' work.svg && grep -q '>bs3<' work.svg && grep -q evaluations work.svg");
    SUCCEED("stepbench run orbit --set ecc=0.9 --rtol 1e-4 --final --plot steps.svg --figure steps && grep -q rejected "
            "steps.svg");

    const outcome timed = SUCCEED("stepbench bench orbit --method bs3 --rtol 1e-4 --particles 16" CSV);
    cr_expect_eq(number(timed, "first", "force_evals"), number(run, "last", "force_evals"));
}

Test(adaptive, the_default_diagram_has_fixed_steps_and_gsl_but_the_rows_stay)
{
    const char *command = "stepbench compare spring --t-end 1 --rtol auto --particles 16";
    const outcome run = SUCCEED("%s --plot work.svg" CSV, command);
    SUCCEED("grep -q 'rk4, fixed' work.svg && grep -q '>gsl-rk8pd<' work.svg && grep -q '>tsit5<' work.svg");
    EXPECT_LACKS(run.out, "rk4");
    EXPECT_HAS(run.err, "gsl-rk8pd");
    SUCCEED("%s --precision f32 --plot work.svg && grep -q 'rk4, fixed' work.svg && ! grep -q gsl work.svg", command);
    SUCCEED("%s --method tsit5 --plot work.svg && ! grep -q rk4 work.svg", command);
}

Test(adaptive, radau5_is_not_said_to_lack_a_compiler)
{
    EXPECT_LACKS(SUCCEED("stepbench compare custom --ax -x --set x=1 --method radau5 --rtol 1e-3 --particles 4").err,
                 "interpreted");
}

Test(adaptive, the_command_line_overrides_a_scenarios_kind_of_step)
{
    write_text("fixed.ini", "[scenario]\nproblem = spring\nmethod = euler\ndt = 0.1\n");
    write_text("free.ini", "[scenario]\nproblem = spring\nrtol = 1e-5\n");
    const outcome adapted = SUCCEED("stepbench run fixed.ini --rtol 1e-5 --final" CSV);
    cr_expect_str_eq(adapted.out, SUCCEED("stepbench run free.ini --final" CSV).out);
    cr_expect_eq(number(SUCCEED("stepbench run free.ini --dt 0.1 --final" CSV), "first", "step"), 100);
    cr_expect_eq(number(SUCCEED("stepbench run free.ini --method euler --final" CSV), "first", "step"), 600);
}

Test(adaptive, what_cannot_adapt_is_refused)
{
    const char *const cases[][2] = {{"run --method leapfrog --rtol 1e-6", "leapfrog"},
                                    {"converge --method rk4 --dt 0.1 --rtol 1e-6", "rk4"},
                                    {"run --rtol 1e-8 --precision f32", "f32"},
                                    {"run --rtol 1e-17", "f64"},
                                    {"run --rtol 1e6", "1e-6"},
                                    {"run --rtol 1e-6 --atol -1", "--atol"},
                                    {"run --atol 1e-6", "--rtol"},
                                    {"run --sample 0.1", "--every"},
                                    {"run --rtol 1e-6 --steps 10", "--t-end"},
                                    {"run --rtol 1e-6 --snap 0.1", "--snap"},
                                    {"run bounce --rtol 1e-6 --impact clamp", "locate"},
                                    {"run --figure steps --plot -", "--rtol"},
                                    {"bench --rtol 1e-6 --roofline", "--roofline"},
                                    {"check --rtol 1e-6", "--baseline"},
                                    {"converge spring --rtol 1e-6 --exec 'true {dt}'", "{rtol}"},
                                    {"converge spring --exec 'true {rtol}'", "--rtol"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench %s", cases[i][0]), 2, cases[i][1]);
}

Test(adaptive, a_baseline_pins_the_error_and_the_work)
{
#define CHECK "stepbench check orbit --method bs3 --baseline "
    SUCCEED(CHECK "b.json --rtol 1e-5 --atol 1e-7 --update");
    cr_expect_eq(row_count(SUCCEED(CHECK "b.json" CSV)), 2);
    expect_refusal(shell(CHECK "b.json --rtol 1e-6"), 2, "other settings");
    expect_refusal(shell(CHECK "b.json --rtol 1e-5 --atol 1e-5"), 2, "other settings");
    const char *const names[] = {"error", "force_evals"};
    for (int i = 0; i < 2; i++) {
        const outcome run =
            expect_status(shell("sed -E 's/\"%s\": [^,]*/\"%s\": 1e-9/' b.json >less.json; " CHECK "less.json" CSV,
                                names[i], names[i]),
                          1);
        cr_expect_str_eq(cell_at(run, i, "status"), "fail");
        cr_expect_str_eq(cell_at(run, 1 - i, "status"), "pass");
        EXPECT_HAS(run.err, "--rtol 1e-05 --atol 1e-07");
    }
    expect_refusal(shell(CHECK "spent.json --rtol 1e-5 --max-steps 5 --update"), 1, "not written");

    SUCCEED(CHECK "both.json --rtol 1e-5 --dt 0.1 --update");
    cr_expect_eq(row_count(SUCCEED(CHECK "both.json" CSV)), 6);
}

/* The program prints cos t, off by its rtol at t = 1 and by its atol at the end. */
Test(adaptive, a_program_gets_the_tolerances)
{
    write_text("off.py",
               "import math, sys\nrtol, atol, end = map(float, sys.argv[1:])\nprint('t,x')\n"
               "for t, off in (0, 0), (0.37, 0), (1, rtol), (end, atol):\n    print(t, math.cos(t) + off, sep=',')\n");
    const outcome run = SUCCEED("stepbench converge spring --t-end pi --rtol 1e-3 --atol 1e-5 --exec 'python3 off.py "
                                "{rtol} {atol} {t_end}'" CSV);
    EXPECT_NEAR(number(run, "first", "error"), 1e-3, 1e-15);
    EXPECT_NEAR(number(run, "first", "final_error"), 1e-5, 1e-15);
    cr_expect_eq(number(run, "first", "steps"), 3);
    expect_refusal(shell("stepbench converge spring --rtol 1e-3 --exec 'python3 off.py {rtol} {atol} 9'"), 3, "t = 10");

    SUCCEED("stepbench check spring --rtol 1e-3 --baseline b.json --update --exec " SOLVER);
    SUCCEED("stepbench check spring --baseline b.json --exec " SOLVER);
    cr_expect_eq(number(SUCCEED("stepbench run spring --rtol 1e-2 --exec " SOLVER CSV), "last", "t"), 10);
}

Test(adaptive, a_report_has_the_diagram_only_where_it_helps)
{
    SUCCEED("stepbench report orbit --set ecc=0.9 --method rk4 --particles 16 --out comet && grep -q 'Adaptive steps' "
            "comet/index.html &&"
            "grep -q '^dop853,,1e-06,' comet/adaptive.csv");
    SUCCEED(
        "stepbench report spring --method rk4 --particles 16 --out even && ! grep -q 'Adaptive steps' even/index.html");
}
