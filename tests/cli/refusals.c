#include "tests/cli/shell.h"

CLI_SUITE(refusals);

Test(refusals, bad_input_is_named)
{
    const char *const cases[][2] = {
        {"rnu", "did you mean 'run'"},
        {"run orbti", "did you mean 'orbit'"},
        {"run --metod rk4", "did you mean '--method'"},
        {"run --method leapfrg", "did you mean 'leapfrog'"},
        {"run --precision f16", "f16"},
        {"run --precision f64,f32", "one value"},
        {"run --tolerance 1", "--tolerance"},
        {"run --dt", "needs a value"},
        {"run --dt -1", "-1"},
        {"run --dt 1/0", "1/0"},
        {"run --dt 0x10", "0x10"},
        {"run --t-end inf", "inf"},
        {"run --steps 2.5", "2.5"},
        {"run --steps 3 --t-end 1", "--t-end"},
        {"run --set c", "NAME=VALUE"},
        {"run --set c=0,5", "decimal"},
        {"run --set c=1e999", "1e999"},
        {"run --set c=1,friction=0.5", "same thing"},
        {"run --set friction=0", "friction"},
        {"run drop --set c=1", "belongs to drag"},
        {"run orbit --set ecc=1", "ecc"},
        {"run bounce --set restitution=-1", "restitution"},
        {"run billiards --set y=3", "ymax"},
        {"run drag --ax x", "custom"},
        {"run custom", "--ax"},
        {"run drop spring", "spring"},
        {"run --plot a.gif", "a.gif"},
        {"run arenstorf --reference analytic", "arenstorf"},
        {"converge --method reference", "reference"},
        {"advise", "--tolerance"},
        {"check --update", "--baseline"},
        {"report", "--out"},
        {"show nothing", "nothing"},
        {"list method", "did you mean 'methods'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome run = shell("stepbench %s", cases[i][0]);
        expect_refusal(run, 2, cases[i][1]);
        cr_expect_str_eq(run.out, "", "%s", run.command);
    }
    expect_refusal(shell("stepbench run --isa sse2 >/dev/null && stepbench run --isa neon"), 2, "lacks");
}

Test(refusals, each_limit_is_enforced)
{
    const char *const cases[] = {
        "run --dt 1e-12",
        "run --steps 1e11",
        "run --threads 1025",
        "bench --particles 1e11",
        "run --vary x=0:1:100001",
        "run --dt $(seq -s, 65)",
        "run /dev/zero",
        "check --baseline /dev/zero",
        "run custom --ax $(printf 'x+%.0s' $(seq 6000))x",
        "run custom --ax $(printf '(%.0s' $(seq 300))x",
        "run custom --ax x --set $(seq -s, -f 'p%g=1' 33)",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench %s", cases[i]), 2, "limit");
}

Test(refusals, a_motion_that_cannot_be_followed_is_status_3)
{
    expect_refusal(shell("stepbench run custom --ay 'vy^2' --set vy=1"), 3, "reference");
    expect_refusal(shell("stepbench run billiards --set restitution=2,c=0"), 3, "impacts without end");
}

/* Either the program does without the block, and prints what it always does, or it says so and exits with 3. */
static void fail_each_allocation(const char *command)
{
    if (SANITIZED)
        cr_skip_test("the sanitizer replaces malloc itself");
    SUCCEED("cp '%s' failing.so && %s >expected", FAILING_MALLOC, command);
    const outcome run = SUCCEED(
        "for ((n = 1; ; n++)); do rm -f failed; FAIL_ALLOCATION=$n LD_PRELOAD=./failing.so %s >got 2>said; status=$?;"
        "test -e failed || break; if ((status == 0)); then cmp got expected; else ((status == 3)) && test -s said; fi "
        "||"
        "{ echo \"allocation $n gave status $status\"; cat said; exit 1; } >&2; done; ((n > 50))",
        command);
    cr_expect_str_eq(run.err, "");
}

Test(refusals, a_run_survives_every_failed_allocation)
{
    write_text("a.ini",
               "[scenario]\nproblem = custom\nax = -k*x\nsteps = 2\n[set]\nxmin = 0\n[vary]\nk = 1, 2\nx = 1, 2\n");
    fail_each_allocation("stepbench run a.ini --method verlet,gsl-rk4,backward-euler");
}

Test(refusals, a_check_survives_every_failed_allocation)
{
    SUCCEED("stepbench check drop --method rk4 --baseline b.json --update");
    fail_each_allocation("stepbench check drop --method rk4 --baseline b.json --junit j.xml");
}

Test(refusals, a_diagnosis_survives_failed_allocations)
{
    SUCCEED("stepbench run --steps 9 --format csv >a.csv");
    fail_each_allocation("stepbench diagnose a.csv --problem drag --method euler,rk4");
}
