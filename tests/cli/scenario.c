#include "tests/cli/shell.h"

CLI_SUITE(scenario);

static const char plain[] =
    "[scenario]\nproblem = drag\nmethod = heun\nt_end = 1.5\ndt = 4hz\n[set]\nc = 2\n[vary]\nvx = 1, 2\n";

Test(scenario, the_way_that_it_is_saved_changes_nothing)
{
    write_text("plain.ini", plain);
    SUCCEED("stepbench run drag --method heun --t-end 1.5 --dt 0.25 --set c=2 --vary vx=1,2 --format csv >expected");
    const char *const changes[] = {
        "cat",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "tr a-z A-Z",
        "iconv -t UTF-16",
        "sed '1s/^/\\xef\\xbb\\xbf/'",
        "head -c -1",
        "sed 's/= /=\\xc2\\xa0/'",
        "sed 's/^/  /; s/$/ ; why\\n\\n# note/'",
        "sed 's/ = /=/; s/t_end/t-end/'",
        "sed 's/= \\(.*\\)/= \"\\1\"/'",
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        SUCCEED("%s <plain.ini >a.ini && stepbench run a.ini --format csv | cmp - expected", changes[i]);
}

Test(scenario, the_command_line_overrides_it)
{
    write_text("a.ini", plain);
    const outcome run = SUCCEED("stepbench run a.ini --method euler --steps 1 --set friction=1,vx=8 --format csv");
    cr_expect_eq(row_count(run), 2);
    cr_expect_eq(number(run, "method=euler,step=1", "x"), 2);
    cr_expect_eq(number(run, "last", "vx"), 8);
}

Test(scenario, a_long_line_is_read_whole)
{
    cr_expect_eq(
        row_count(SUCCEED("printf '[scenario]\\nproblem=drop\\nsteps=1\\n[vary]\\nvx=%%s\\n' $(seq -s, 900) >a.ini &&"
                          "stepbench run a.ini --format csv")),
        1800);
}

Test(scenario, a_fault_gets_its_file_and_line)
{
    const char *const faults[][2] = {
        {"[scenario]\nmetod = rk4\n", "a.ini:4: unknown key 'metod'; did you mean 'method'?"},
        {"[scenario]\nProblem = golf\n", "a.ini:4: 'Problem' is repeated"},
        {"[set]\n\nomgea = 2\n", "a.ini:5: set: spring has no parameter 'omgea'; did you mean 'omega'?"},
        {"[sett]\n", "a.ini:3: unknown section [sett]; did you mean 'set'?"},
        {"dt = 0,5x\n", "a.ini:3: dt:"},
        {"[set]\nk = 1,5\n", "a.ini:4:"},
        {"just words\n", "a.ini:3:"},
        {"exec = touch ran\n", "command line only"},
        {"plugin = a.c\n", "command line only"},
        {"plot = ran.png\n", "command line only"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_text("tail", faults[i][0]);
        expect_refusal(
            shell("printf '[scenario]\\nproblem = spring\\n' | cat - tail >a.ini && stepbench converge a.ini"), 2,
            faults[i][1]);
    }
}

Test(scenario, what_is_no_text_is_refused)
{
    expect_refusal(shell("printf '\\xff\\xfe[\\x00s' >a.ini && stepbench run a.ini"), 2, "damaged");
    expect_refusal(shell("printf '[scenario]\\x00' >a.ini && stepbench run a.ini"), 2, "not a text file");
}

Test(scenario, the_template_runs)
{
    cr_expect_str_eq(cell(SUCCEED("stepbench new scenario >a.ini && stepbench run a.ini --format csv"), "last", "t"),
                     "3");
}
