/* A scenario with a [model], in each command. */
#include "tests/cli/shell.h"

CLI_SUITE(models);

#define EXAMPLE(name) "\"$SOURCE/examples/models/" name ".ini\""

static const char DECAY[] = "[model]\nn' = -k*n\n[set]\nk = 2\nn = 8\n[scenario]\nt_end = 1\n";
static const char SPRING[] = "[model]\nq'' = -k*q\n[set]\nk = 4\nq = 1\n[invariants]\nenergy = (q'^2 + k*q^2)/2\n"
                             "twice = vq^2 + k*q^2\n[scenario]\nt_end = 1\n";

Test(models, a_step_follows_the_equations_in_any_order)
{
    write_text("m.ini", "[set]\nG = 3\ng = 1/2\nm = 4\nu' = 1\n[MODEL] # mixed orders\nm' = -half\nu\u2033 = G*m - u'\n"
                        "half = g*m\n[invariants]\nsum = m + vu + t\n");
    const outcome run = SUCCEED("stepbench run m.ini --method euler --dt 0.5 --steps 1 --format csv");
    EXPECT_HAS(run.out, "method,particle,step,t,u,m,vu,sum,error");
    cr_expect(number(run, "last", "u") == 0.5 && number(run, "last", "m") == 3 && number(run, "last", "vu") == 6.5);
    cr_expect_eq(number(run, "last", "sum"), 10);
}

Test(models, a_model_of_a_particle_gives_the_bits_of_its_formulas)
{
    write_text("m.ini", "[model]\nz'' = -z*vx\ny'' = sin(t) - y\nx'' = -x^3\n[set]\nx = 1\nz = 2\nymax = 0.5\n");
    SUCCEED(
        "a='--method all --dt 0.1 --t-end 3 --every 30 --format csv'; stepbench run m.ini $a >model && stepbench run "
        "custom --ax '-x^3' --ay 'sin(t) - y' --az '-z*vx' --set x=1,z=2,ymax=0.5 $a | cmp - model");
}

Test(models, walls_bound_a_variable_by_its_name)
{
    write_text("m.ini", "[model]\na'' = -2\ny'' = -2\nm' = 1\n[set]\ny = 1\nymin = 0\n");
    const outcome run = SUCCEED("stepbench run m.ini --method rk4,gsl-rkck,reference --dt 0.3 --t-end 2 --format csv");
    for (size_t row = 7; row < 24; row += 8) {
        const char *const names[] = {"y", "a", "m"};
        for (size_t i = 0; i < 3; i++)
            EXPECT_NEAR(strtod(cell_at(run, row, names[i]), NULL), ((double[]){1, -4, 2})[i], 1e-11);
    }
    expect_refusal(shell("stepbench run m.ini --set xmin=0"), 2, "walls bound");
}

Test(models, parameters_past_the_slots_are_constants_and_any_may_vary)
{
    SUCCEED(
        "{ echo \"[model]\nn' = $(seq -s + -f p%%g 40)\n[set]\"; for i in $(seq 40); do echo p$i = $i; done; } >m.ini");
    const outcome run = SUCCEED("stepbench run m.ini --vary p40=0,100 --vary n=0,1 --dt 1 --steps 1 --format csv");
    EXPECT_NEAR(number(run, "particle=0,step=1", "n"), 780, 1e-11);
    EXPECT_NEAR(number(run, "particle=1,step=1", "n"), 881, 1e-11);
    expect_refusal(shell("stepbench run m.ini $(seq -f '--vary p%%g=1,2' 33)"), 2, "limit of 32");
}

Test(models, many_variables_and_a_long_chain_of_helpers)
{
    SUCCEED("awk 'BEGIN { print \"[model]\"; for (i = 1; i <= 1500; i++) print \"n\" i \"\\047 = -h1*n\" i;"
            "for (i = 1; i < 50000; i++) print \"h\" i \" = h\" i + 1; print \"h50000 = 1\\n[set]\";"
            "for (i = 1; i <= 1500; i++) print \"n\" i \" = \" i }' >m.ini");
    const outcome run = SUCCEED("stepbench run m.ini --method euler --reference none --mode batch --dt 0.5 --steps 2 "
                                "--every 2 --format csv | cut -d, -f4,1504");
    cr_expect_eq(number(run, "last", "n1500"), 375);
}

Test(models, a_condition_on_a_first_order_rate_is_told_what_to_write)
{
    write_text("m.ini", "[model]\nI' = 1 - t");
    expect_refusal(shell("stepbench run m.ini --stop \"I' < 0\""), 2, "For another's rate, write its formula");
}

Test(models, a_mistake_gets_its_line_and_a_suggestion)
{
    static const char *const cases[][2] = {
        {"[model]\nx' = -sigma*x\n[set]\nsigam = 1", "m.ini:2: unknown name: 'sigma'; did you mean 'sigam'?"},
        {"[model]\n\nx' = sine(x)", "m.ini:3: unknown function: 'sine'; did you mean 'sin'?"},
        {"[model]\nx' = ln(1 + t)", "the natural logarithm is log"},
        {"[model]\nx' = e^(-t)", "write e^x as exp(x)"},
        {"[model]\nx' = -x\n[set]\nx(0) = 1", "m.ini:4: set: 'x(0)': write a start without the (0)"},
        {"[model]\nx' = a\na = b\nb = 2*a", "m.ini:4: this helper depends on itself"},
        {"[model]\nx' = 1\nx = 2", "m.ini:3: this name is defined a second time"},
        {"[model]\nx'' = 1\nvx = 2", "m.ini:3: this name is taken by the velocity"},
        {"[model]\ndx/dt = 1", "m.ini:2: this is not a name"},
        {"[model]\nx' = 1\ny' = x'", "m.ini:3: a formula may use the first derivative of a second-order"},
        {"[model]\nerror' = 1", "m.ini:2: 'error' would repeat a column"},
        {"[model]\nx' = 1\n[invariants]\nx = 1", "m.ini:4: a variable, a velocity or another invariant"},
        {"[model]\nx' = a\na = 1\n[set]\na = 2", "m.ini:5: set: 'a': this is a helper"},
        {"[model]\na = 1", "needs a variable"},
        {"[scenario]\nproblem = drag\n[model]\nx' = 1", "names no problem"},
        {"[scenario]\nproblem = drag\n[exact]\nx = t", "m.ini:3: [exact] belongs to a [model]"},
        {"[model]\nx' = 1\ny' = 1\n[exact]\nx = t", "m.ini:3: [exact] must give every variable"},
        {"[model]\nx' = 1\n[exact]\nx = x", "m.ini:4: [exact] may use t and the parameters"},
        {"[model]\nx' = 1\n[exact]\nx = t + 1", "m.ini:4: [exact] starts at x = 1"},
        {"[model]\nx'' = -x\n[exact]\nx = sin(t)", "[exact] starts at vx = 1"},
        {"[model]\nx' = pi\n[exact]\nx = 3.14159265*t", "[exact] does not solve the model"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("m.ini", cases[i][0]);
        expect_refusal(shell("stepbench run m.ini"), 2, cases[i][1]);
    }
    write_text("m.ini", DECAY);
    expect_refusal(shell("stepbench run m.ini --set K=3"), 2, "did you mean 'k'?");
}

/* Each function's derivative is written out in the model, and so checks ours. */
Test(models, exact_may_use_every_function)
{
    write_text("m.ini",
               "[scenario]\nt_end = 0.9\n[model]\na' = 1/cos(t)^2 + 3/sqrt(1 - t^2) + 1/(1 + t^2)\n"
               "b' = cosh(t) + 2*sinh(t) + 1 - tanh(t)^2\nc' = 2^t*log(2) + 2.5*t^1.5 + 1/(1 + t)\n"
               "d' = 2/(4 + t^2) + t/hypot(t, 2) + 0.5/sqrt(1 + t) - 1/(1 + t)^2 + 3\n[exact]\n"
               "a = tan(t) + asin(t) + pi - 2*acos(t) + atan(t)\nb = sinh(t) + 2*cosh(t) + tanh(t) - 2\n"
               "c = 2^t - 1 + pow(t, 2.5) + log(1 + t)\n"
               "d = atan2(t, 2) + hypot(t, 2) + sqrt(1 + t) + 1/(1 + t) - 4 + abs(-t) + min(t, 5) + max(t, -1)\n");
    const outcome run = SUCCEED("stepbench converge m.ini --method rk4 --dt 0.002 --format csv");
    cr_expect_str_eq(cell(run, "first", "reference"), "analytic");
    cr_expect_lt(number(run, "first", "error"), 1e-6);
}

Test(models, only_methods_that_treat_all_variables_alike_take_first_order_ones)
{
    write_text("m.ini", DECAY);
    const outcome run = SUCCEED("stepbench converge m.ini --method all --dt 0.25 --format csv");
    EXPECT_NEAR(number(run, "method=euler", "final_error"), 8 * exp(-2) - 0.5, 1e-13);
    EXPECT_NEAR(number(run, "method=backward-euler", "final_error"), 8 / pow(1.5, 4) - 8 * exp(-2), 1e-13);
    cr_expect_lt(number(run, "method=gsl-rk8pd", "error"), 1e-8);
    const char *const unfit[] = {"leapfrog", "semi-implicit-euler", "godot", "pefrl"};
    for (size_t i = 0; i < 4; i++) {
        EXPECT_LACKS(run.out, unfit[i]);
        EXPECT_HAS(run.err, unfit[i]);
    }
    expect_refusal(shell("stepbench run m.ini --method leapfrog"), 2, "n is of first order; use a Runge-Kutta");
}

Test(models, a_plug_in_steps_up_to_three_positions)
{
    const char *const verlet = "--plugin \"$SOURCE/examples/plugins/position_verlet.c\" --format csv";
    write_text("m.ini", SPRING);
    const outcome model = SUCCEED("stepbench run m.ini %s", verlet);
    const outcome spring = SUCCEED("stepbench run spring --set k=4 --t-end 1 %s", verlet);
    EXPECT_NEAR(number(model, "last", "q"), number(spring, "last", "x"), 1e-13);
    write_text("m.ini", "[model]\na'' = 1\nb'' = 1\nc'' = 1\nd'' = 1\n");
    expect_refusal(shell("stepbench run m.ini %s", verlet), 2, "at most three variables");
}

/* Each of Euler's steps multiplies a spring's energy by 1 + k h^2. */
Test(models, invariants_are_measured_with_or_without_a_reference)
{
    write_text("m.ini", SPRING);
    for (int alone = 0; alone < 2; alone++) {
        const outcome run = SUCCEED("stepbench converge m.ini --method euler --dt 0.1 --format csv %s",
                                    alone ? "--reference none" : "");
        EXPECT_NEAR(number(run, "first", "energy_error"), 2 * (pow(1.04, 10) - 1), 1e-12);
        EXPECT_NEAR(number(run, "first", "twice_error"), 4 * (pow(1.04, 10) - 1), 1e-12);
        cr_expect_eq(*cell(run, "first", "error") == '\0', alone);
    }
    const outcome run = SUCCEED("stepbench converge spring --reference none --method euler --dt 1 --format csv");
    EXPECT_NEAR(number(run, "first", "energy_error"), 511.5, 1e-12);
    expect_refusal(shell("stepbench compare m.ini --reference none"), 2, "run and converge only");
}

Test(models, without_a_reference_the_refusal_gives_the_cause_and_a_time_that_works)
{
    write_text("m.ini", "[model]\nn' = n^2\n[set]\nn = 0.5\n");
    expect_refusal(shell("stepbench run m.ini"), 3, "near t = 2. There is one up to t = 1.9");
    /* A fall from rest at x = 1 ends at t = pi/sqrt(8), and exp(100 t) overflows at t = 7.1. */
    expect_refusal(shell("stepbench run custom --ax=-1/x^2 --set x=1"), 3, "singularity, near t = 1.111");
    expect_refusal(shell("stepbench run spring --set k=-1e4 --t-end 100"), 3, "There is one up to t = 6.9");
    const outcome run = shell("stepbench run " EXAMPLE("lorenz") " --t-end 60");
    expect_refusal(run, 3, "chaotic");
    EXPECT_HAS(run.err, "--reference none");
    const double horizon = strtod(strstr(run.err, "use --t-end ") + strlen("use --t-end "), NULL);
    cr_expect_gt(horizon, 20);
    SUCCEED("stepbench run " EXAMPLE("lorenz") " --t-end %g --every 9999", horizon);
}

Test(models, stability_is_that_of_the_worst_mode)
{
    outcome run =
        SUCCEED("stepbench stability " EXAMPLE("coupled-springs") " --set link=4 --method leapfrog,rk4 --format csv");
    EXPECT_NEAR(number(run, "method=leapfrog", "max_stable_dt"), 2.0 / 3, 1e-8);
    EXPECT_NEAR(number(run, "method=rk4", "max_stable_dt"), sqrt(8) / 3, 1e-8);
    EXPECT_NEAR(number(run, "method=leapfrog", "phase_error"), 2 * M_PI * (asin(0.15) / 0.15 - 1), 1e-9);

    /* With a damper on one mass, the equations do not separate. Semi-implicit Euler gets an eigenvalue of -1 where
     * det(4 - 2hC - h^2 K) = 0, which here is (4 - 2h - 2h^2)(4 - 2h^2) = h^4. */
    write_text("m.ini", "[model]\na'' = b - 2*a - a'\nb'' = a - 2*b\n");
    run = SUCCEED("stepbench stability m.ini --method semi-implicit-euler --format csv");
    const double h = number(run, "first", "max_stable_dt");
    cr_expect_lt(h, 1);
    EXPECT_NEAR((4 - 2 * h - 2 * h * h) * (4 - 2 * h * h), pow(h, 4), 1e-8);

    /* The rates are -1 +- 2i, and 5. Euler's limit is -2 Re z/|z|^2. */
    write_text("m.ini", "[model]\na' = -a + 2*sin(b)\nb' = -2*a - b\nc' = 5*c\n");
    run = SUCCEED("stepbench stability m.ini --method euler --format csv");
    EXPECT_NEAR(number(run, "first", "max_stable_dt"), 0.4, 1e-8);
    EXPECT_HAS(run.err, "left out 1 mode");
    write_text("m.ini", "[model]\na' = -abs(a)\n");
    expect_refusal(shell("stepbench stability m.ini"), 2, "no derivative");
}

Test(models, programs_and_logs_go_by_the_models_names)
{
    write_text("m.ini", DECAY);
    write_text("euler.awk", "BEGIN { print \"t x n\"; for (i = 0; i <= steps; i++) printf \"%.17g 5 %.17g\\n\", i*h, "
                            "8*(1 - 2*h)^i }");
    outcome run = SUCCEED("stepbench converge m.ini --exec 'awk -v h={dt} -v steps={steps} -f euler.awk' --format csv");
    EXPECT_NEAR(number(run, "first", "order"), 1, 0.05);

    /* The log starts late, and the force reads the time. */
    write_text("m.ini", "[model]\nu'' = m*cos(t) - u\nm' = -m*u'^2\n[set]\nm = 1\n");
    run =
        SUCCEED("stepbench run m.ini --method rk3 --dt 0.125 --format csv | sed 2,9d | stepbench diagnose - --problem "
                "m.ini --method euler,heun,rk3,rk4 --format csv");
    cr_expect_str_eq(cell(run, "first", "match"), "rk3");
    cr_expect_lt(number(run, "first", "error"), 0.01);
}

Test(models, a_baseline_knows_the_equations_and_the_start)
{
    write_text("m.ini", DECAY);
    SUCCEED("a='check m.ini --method heun --baseline b.json'; stepbench $a --update && stepbench $a");
    cr_expect_neq(shell("stepbench check m.ini --method heun --baseline b.json --set n=1").status, 0);
    const outcome run = shell("sed -i 's/-k/-2*k/' m.ini; stepbench check m.ini --method heun --baseline b.json 2>&1");
    cr_expect_neq(run.status, 0);
    EXPECT_HAS(run.out, "n' was");
}

Test(models, a_model_is_timed_and_drawn)
{
    const outcome run = SUCCEED("stepbench bench " EXAMPLE("lorenz") " --method rk4 --particles 64 --format csv");
    cr_expect_gt(number(run, "first", "ns_per_particle_step"), 0);
    SUCCEED("stepbench new model >m.ini && stepbench run m.ini --axes vtheta,energy --plot a.svg >rows && grep -q "
            "'energy against vtheta' a.svg");
    expect_refusal(shell("stepbench run m.ini --axes t,thetta --plot a.svg"), 2, "did you mean 'theta'?");
}
