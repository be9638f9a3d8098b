/* A method's file, wherever a method's name goes. */
#include "tests/cli/shell.h"

CLI_SUITE(method_files);

#define EXAMPLE(name) "\"$SOURCE/examples/methods/" name ".ini\""

static const char euler[] = "[method]\norder = 1\n[step]\na = f(t, x, v)\nx = x + h*v\nv = v + h*a\n";

Test(method_files, a_copy_of_a_built_in_method_gives_its_rows)
{
    write_text("mine.ini", euler);
    const char *const commands[] = {"run bounce --t-end 1",       "run golf --precision f32",
                                    "run figure-eight --steps 9", "converge spring --dt 0.1,0.05",
                                    "stability --set c=0.3",      "check drag"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        SUCCEED("stepbench %s --method mine.ini --format csv >mine && stepbench %s --method euler --format csv |"
                "sed s/euler/mine/ | cmp - mine",
                commands[i], commands[i]);
}

Test(method_files, show_list_and_diagnose_take_it)
{
    EXPECT_HAS(SUCCEED("stepbench show " EXAMPLE("beeman")).out, "before = now");
    cr_expect_eq(
        number(SUCCEED("stepbench list methods --format csv --method " EXAMPLE("boris")), "name=boris", "evaluations"),
        3);
    SUCCEED("stepbench run golf --steps 30 --format csv --method " EXAMPLE("beeman") " | cut -d, -f4-10 >log.csv");
    const outcome run =
        SUCCEED("stepbench diagnose log.csv --problem golf --format csv --method all," EXAMPLE("beeman"));
    cr_expect_str_eq(cell(run, "first", "match"), "beeman");
}

Test(method_files, a_scenario_finds_it_beside_itself_and_check_says_how_to_see_it)
{
    SUCCEED("mkdir 'my folder' && cp " EXAMPLE("mistyped") " 'my folder'");
    write_text("my folder/shot.ini", "[scenario]\nproblem = golf\nmethod = mistyped.ini\n");
    expect_status(shell("stepbench check 'my folder/shot.ini' 2>said"), 1);
    EXPECT_NEAR(number(SUCCEED("eval \"$(sed -n 's/^ *see: //p' said) --format csv\""), "method=mistyped", "order"), 2,
                0.1);
}

Test(method_files, a_baseline_notices_a_change_to_it)
{
    SUCCEED("stepbench new tableau >m.ini && stepbench check spring --method m.ini --baseline b.json --update &&"
            "stepbench check spring --method m.ini --baseline b.json && sed -i 's|^a3 = .*|a3 = 2/3, 0|' m.ini");
    expect_status(shell("stepbench check spring --method m.ini --baseline b.json"), 1);
}

Test(method_files, two_methods_of_one_name_are_refused)
{
    write_text("rk4.ini", euler);
    write_text("other.ini", "[method]\nname = rk4\n[tableau]\nb = 1\n");
    expect_refusal(shell("stepbench run --method rk4.ini,rk4"), 2, "both called 'rk4'");
    expect_refusal(shell("stepbench run --method rk4.ini,other.ini"), 2, "rk4.ini and other.ini");
    expect_refusal(shell("stepbench bench --method rk4.ini --against rk4"), 2, "both called 'rk4'");
    cr_expect_eq(row_count(SUCCEED("stepbench list methods --method rk4.ini,./rk4.ini --format csv")), 1);
    cr_expect_eq(number(SUCCEED("stepbench list methods --method all,rk4.ini --format csv"), "name=rk4", "order"), 1);
}

/* The carried h counts how long the steps before this one claim to be, so x shows when [start] ran, and with what. */
Test(method_files, start_runs_before_a_cut_step_only_if_it_uses_h)
{
    write_text("with.ini", "[start]\nlength = h\n[step]\nx = x + length*v\n");
    write_text("without.ini", "[start]\nn = 0\n[step]\nn = n + 1\nx = x + n*v\n");
    const outcome run =
        SUCCEED("stepbench run drop --set vx=1 --dt 1 --t-end 2.5 --method with.ini,without.ini --format csv");
    cr_expect_eq(number(run, "method=with,step=3", "x"), 2.5);
    cr_expect_eq(number(run, "method=without,step=3", "x"), 1 + 2 + 3);
}

/* The velocity that is carried turns round only if [start] runs after the impact. */
Test(method_files, start_runs_after_an_impact)
{
    write_text("m.ini", "[start]\nu = v\n[step]\nx = x + h*u\n");
    const outcome run = SUCCEED(
        "stepbench run drop --set gy=0,vx=1,xmax=1.5,restitution=1 --dt 1 --t-end 4 --method m.ini --format csv");
    EXPECT_NEAR(number(run, "last", "x"), -1, 1e-9);
}

/* Semi-implicit Euler, with a queue of old positions that it never reads. */
static void write_queue(int length)
{
    SUCCEED("{ echo '[start]'; for i in $(seq %d); do echo \"k$i = x\"; done; echo '[step]';"
            "for i in $(seq %d -1 2); do echo \"k$i = k$((i - 1))\"; done;"
            "printf 'k1 = x\\nv = v + h*f(t, x, v)\\nx = x + h*v\\n'; } >m.ini",
            length, length);
}

Test(method_files, it_may_carry_more_arrays_than_a_plug_in)
{
    write_queue(5);
    EXPECT_NEAR(number(SUCCEED("stepbench stability --method m.ini --format csv"), "first", "max_stable_dt"), 2, 1e-6);
    write_queue(32);
    SUCCEED("stepbench run billiards --method m.ini --format csv | cut -d, -f2- >mine &&"
            "stepbench run billiards --method semi-implicit-euler --format csv | cut -d, -f2- | cmp - mine");
    expect_refusal(shell("sed -i '1a one_more = x' m.ini && stepbench run --method m.ini"), 2, "limit of 32");
}

Test(method_files, the_way_that_it_is_saved_changes_nothing)
{
    SUCCEED("stepbench new tableau >plain && cp plain m.ini && stepbench run --steps 3 --method m.ini >expected");
    const char *const changes[] = {"sed 's/$/\\r/'",
                                   "tr '\\n' '\\r'",
                                   "iconv -t UTF-16",
                                   "sed '1s/^/\\xef\\xbb\\xbf/'",
                                   "head -c -1",
                                   "sed 's/= /=\\xc2\\xa0/'",
                                   "sed 's/^/\\t/; s/] *#/]#/'",
                                   "sed 's/^[ab[][a-z]*/\\U&/'"};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        SUCCEED("%s <plain >m.ini && stepbench run --steps 3 --method m.ini | cmp - expected", changes[i]);
}

Test(method_files, a_difference_and_an_unused_last_row_are_no_mistakes)
{
    write_text("m.ini", "[tableau]\na2 = 3 - 2\na3 = 1/2, 1/2\nb = 1-1/2, 1 / 2\n");
    cr_expect_eq(number(shell("stepbench inspect --method m.ini --format csv"), "first", "order"), 2);
}

Test(method_files, a_mistake_gets_its_file_line_word_and_cause)
{
    const char *const faults[][2] = {
        {"[stepp]\nx = x\n", "did you mean 'step'?"},
        {"[method]\nordre = 2\n", "did you mean 'order'?"},
        {"[step]\nspeed = v\nx = x + h*sped\n", "m.ini:3: 'sped': unknown name; did you mean 'speed'?"},
        {"[step]\nx = x + sqr(h)*v\n", "did you mean 'sqrt'?"},
        {"[step]\nx = x + dt*v\n", "m.ini:2: 'dt': unknown name; the step's length is h"},
        {"[step]\nv = v + h*old\nold = f(t, x, v)\n", "m.ini:2: 'old': this has no value yet"},
        {"[step]\nv = v + h*f(t, x, v)\nX = x + h*v\n", "m.ini:3: 'X': names keep their case"},
        {"[step]\nx = x + h*v // move\n", "a comment starts with #"},
        {"[tableau]\nb = 2, \xe2\x88\x92"
         "1\n",
         "only ASCII"},
        {"[tableau]\na2 = 1\nb = 0,5, 0,5\n", "m.ini:3: '0,5': if this is a decimal comma"},
        {"[tableau]\na21 = 1/2\nb = 0, 1\n", "m.ini:2: 'a21': nothing uses this row"},
        {"[tableau]\na2 = 1/2\na3 = 2 -1\nb = 1/6, 2/3, 1/6\n", "m.ini:3: '2 -1': entries need commas"},
        {"[tableau]\na2 = 1\nb = 1/2\t1/2\n", "entries need commas"},
        {"[scenario]\nproblem = drag\n", "without --method"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_text("m.ini", faults[i][0]);
        expect_refusal(shell("stepbench run --method m.ini"), 2, faults[i][1]);
    }
    expect_refusal(shell("stepbench run --method m"), 2, "did you mean the file 'm.ini'?");
    expect_refusal(shell("stepbench run --method absent.ini"), 2, "cannot read the method file 'absent.ini'");
    expect_refusal(shell("yes '#' | head -c 1000001 >m.ini; stepbench run --method m.ini"), 2, "limit");
    expect_refusal(
        shell("{ echo '[step]'; yes 'v += h*f(t, x, v)' | head -n 1001; } >m.ini; stepbench run --method m.ini"), 2,
        "limit of 1000 evaluations");
}

Test(method_files, the_templates_pass_their_checks)
{
    cr_expect_eq(row_count(SUCCEED("stepbench new step >a.ini && stepbench new tableau >b.ini &&"
                                   "stepbench check --method a.ini,b.ini --format csv")),
                 10);
}

Test(method_files, the_examples_answer_as_they_say)
{
    /* The distance is a geometric series: v h k/(1 - k). */
    outcome run = SUCCEED("stepbench run drop --set gy=0,vx=100 --dt 120hz --t-end 5 --format csv --method " EXAMPLE(
        "friction-per-frame"));
    EXPECT_NEAR(number(run, "last", "x"), 100.0 / 120 * 0.95 / 0.05, 1e-9);

    run = SUCCEED("stepbench converge spring --dt 0.1 --format csv --method velocity-verlet," EXAMPLE("beeman"));
    EXPECT_NEAR(number(run, "method=beeman", "error"), number(run, "method=velocity-verlet", "error"), 1e-12);
    cr_expect_lt(number(run, "method=beeman", "energy_error"), number(run, "method=velocity-verlet", "energy_error"));

    /* Boris's rotation turns the velocity by 2 atan(h B/2), and keeps its length. */
    run = SUCCEED("stepbench run cyclotron --dt 0.5 --steps 100 --format csv --method " EXAMPLE("boris"));
    EXPECT_NEAR(number(run, "last", "vx"), -sin(200 * atan(0.25)), 1e-12);
    EXPECT_NEAR(number(run, "last", "vy"), -cos(200 * atan(0.25)), 1e-12);

    run = SUCCEED("stepbench run \"$SOURCE/examples/stalled-ship.ini\" --format csv --method " EXAMPLE("compensated"));
    EXPECT_NEAR(number(run, "last", "x"), 200015, 1.0 / 64);
}
