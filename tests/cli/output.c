#include "tests/cli/shell.h"

CLI_SUITE(output);

Test(output, text_fits_the_page)
{
    const char *const commands[] = {
        "list methods",
        "list problems",
        "show yoshida6",
        "show billiards",
        "--help",
        "check --help",
        "stability --method all",
        "run spring --method euler --vary k=1,1e9 --dt 0.1 --every 7",
        "converge golf --method gsl-rk8pd,semi-implicit-euler",
        "compare --method semi-implicit-euler --dt 30hz,144hz --particles 10,20",
        "bench bounce --method semi-implicit-euler --against euler --roofline --math strict,fast --mode frame,batch "
        "--particles 64",
        "converge --plot -",
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        SUCCEED("stepbench %s >text && test -s text && test $(wc -L <text) -le 100", commands[i]);
}

Test(output, the_four_formats_agree)
{
    SUCCEED(
        "for format in csv json md table; do stepbench converge spring --method euler --set k=1e8 --dt 0.01,2 "
        "--format $format >$format; done; grep -q '^| euler | 2 | 5 |' md && grep -q ' inf ' table && python3 -c '\n"
        "import csv, json, sys\n"
        "coarse, fine = json.load(open(\"json\"), parse_constant=sys.exit)[\"rows\"]\n"
        "rows = list(csv.DictReader(open(\"csv\")))\n"
        "assert list(coarse) == list(rows[0]) and coarse[\"error\"] == float(rows[0][\"error\"]) > 1\n"
        "assert fine[\"error\"] is None and rows[1][\"error\"] == \"inf\"'");
}

Test(output, a_locale_with_decimal_commas_changes_nothing)
{
    SUCCEED(
        "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8; go() { stepbench run custom --ax '-2.5*x' --set x=0.5 --dt 0.25 "
        "--plot a.svg && cat a.svg; }; go >plain && export LOCPATH=$PWD LC_ALL=de_DE.UTF-8 && "
        "test $(env printf %%.1f 1) = 1,0 && go | cmp - plain");
}

Test(output, figures_come_in_every_kind_and_medium)
{
    SUCCEED("stepbench converge --plot a.png && stepbench stability --plot a.pdf && head -c 4 a.png | grep -qa PNG && "
            "head -c 4 a.pdf | grep -q PDF");
    const char *const figures[][2] = {
        {"run orbit --figure energy", "energy per unit mass"},
        {"run pendulum --figure phase", "phase portrait"},
        {"run drop --set gy=0 --figure error", "no error"},
        {"run spring --method euler --set k=1e9", "blows up"},
        {"converge drop --set gy=0", "exact"},
        {"converge spring --method euler --set k=1e9 --dt 0.01", "unstable"},
        {"compare drop --set gy=0 --method rk4 --particles 64", "error against cost"},
        {"bench --method euler --particles 64,4k", "number of particles"},
        {"bench --method euler --particles 64 --roofline", "hardware limit"},
        {"advise --method rk4 --tolerance 1e-3 --particles 64", "tolerance"},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        EXPECT_HAS(
            SUCCEED("stepbench %s --plot a.svg >/dev/null && xmllint --noout a.svg && cat a.svg", figures[i][0]).out,
            figures[i][1]);
}

Test(output, a_method_keeps_its_colour)
{
    const char *const colours = "--plot a.svg >/dev/null && grep -o 'rgb([0-9, ]*)' a.svg | sort -u";
    EXPECT_HAS(SUCCEED("stepbench converge --method rk4 %s", colours).out, "204, 121, 167");
    EXPECT_HAS(SUCCEED("stepbench stability --method heun,rk4 %s", colours).out, "204, 121, 167");
}

Test(output, names_stay_text)
{
    write_text("name", "a'b\"`touch ran`$(touch ran)\\'\n</svg>&#x;@x_{1}%s\xff");
    const char *const program =
        "--exec 'stepbench run spring --dt {dt} --steps {steps} --format csv' --name \"$(cat name)\"";
    SUCCEED("stepbench converge spring --dt 1,0.5,0.25 %s --format json --plot '|`touch ran`.svg' | python3 -m "
            "json.tool && "
            "xmllint --noout ./*.svg && grep -q 'touch ran' ./*.svg",
            program);
    SUCCEED("! stepbench check spring --expect-order 9 %s --junit j.xml && xmllint --noout j.xml && test ! -e ran",
            program);
}

Test(output, primes_reach_the_figure)
{
    const char *const names[] = {"x''=-kx", "'a", "b'' c'"};
    const char *const commands[] = {"run \"$name.ini\"", "bench \"$name.ini\" --method euler --particles 64"};
    for (size_t i = 0; i < 4; i++) {
        write_text("name", names[i % 3]);
        EXPECT_HAS(SUCCEED("name=$(cat name) && stepbench new scenario >\"$name.ini\" && stepbench %s --plot a.svg "
                           ">/dev/null && xmllint --xpath 'string(/)' a.svg",
                           commands[i / 3])
                       .out,
                   names[i % 3]);
    }
}

Test(output, markdown_makes_no_markup_of_a_name)
{
    const outcome run = SUCCEED("stepbench converge spring --dt 1 --format md --name '_a_ ~~b~~ c_d' "
                                "--exec 'stepbench run spring --dt {dt} --steps {steps} --format csv'");
    EXPECT_HAS(run.out, "| \\_a\\_ \\~\\~b\\~\\~ c_d |");
}

Test(output, failing_to_write_is_status_3_and_leaves_nothing)
{
    expect_refusal(shell("stepbench list methods >/dev/full"), 3, "cannot write");
    expect_refusal(shell("stepbench run --steps 100M --format csv >/dev/full"), 3, "cannot write");
    expect_refusal(shell("stepbench run --plot nowhere/a.png"), 3, "nowhere/a.png");
    expect_refusal(shell("PATH= \"$(command -v stepbench)\" run --plot a.png"), 3, "gnuplot");
    expect_refusal(shell("mkdir out && echo old >out/j.xml && { ulimit -f 1; stepbench check --junit out/j.xml; }"), 3,
                   "j.xml");
    cr_expect_str_eq(SUCCEED("ls -A out; cat out/j.xml").out, "j.xml\nold\n");
}

Test(output, a_closed_pipe_ends_the_run_quietly)
{
    const outcome run = shell("trap '' PIPE; stepbench run --steps 5000M --format csv | head -n 1");
    EXPECT_HAS(run.out, "method,");
    cr_expect_str_eq(run.err, "");
}

Test(output, an_interrupt_leaves_no_file_and_no_process)
{
    write_text("gnuplot", "#!/bin/sh\necho $$ >pid\nexec sleep 200\n");
    SUCCEED("chmod +x gnuplot && mkdir out && set -m; PATH=$PWD:$PATH stepbench run --plot out/a.png >/dev/null &"
            "until test -s pid; do kill -0 $! || exit; sleep 0.05; done; kill -INT $!; wait $!; test $? = 130 && rmdir "
            "out && test ! -e "
            "/proc/$(cat pid)");
}

Test(output, progress_shows_only_on_a_terminal)
{
    const char *const slow = "stepbench bench --method euler --particles 64";
    EXPECT_LACKS(SUCCEED("%s", slow).err, "timing ");
    EXPECT_HAS(SUCCEED("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' stepbench converge spring --dt 1,2,5 "
                       "--exec 'sleep 0.3; stepbench run spring --dt {dt} --steps {steps} --format csv'")
                   .out,
               "\rexec at dt");
}
