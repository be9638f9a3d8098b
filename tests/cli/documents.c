/* What the docs, the help and the examples show must work. */
#include "tests/cli/shell.h"

CLI_SUITE(documents);

/* Runs, in order, the commands that `extract` prints. One that is meant to fail says so with "# fails". */
static void run_commands(const char *extract, int at_least)
{
    SUCCEED(
        "ln -s \"$SOURCE/examples\" . && { %s; } >commands && test $(wc -l <commands) -ge %d && while read -r line; do "
        "eval \"$line\" </dev/null >output 2>&1; status=$?; [[ $line == *'# fails'* ]] && expected=1 || expected=0;"
        "((status == expected)) || { echo \"$line\"; cat output; exit 1; } >&2; done <commands",
        extract, at_least);
}

Test(documents, every_example_opens_with_a_question_and_runs)
{
    run_commands("for file in examples/*.ini examples/methods/*.ini examples/models/*.ini; do head -n 2 $file | grep "
                 "-q '?' && grep -q "
                 "\"stepbench.* $file\" $file || exit;"
                 "sed -n 's/^# *\\(stepbench \\)/\\1/p' $file; done",
                 14);
}

Test(documents, every_help_has_examples_that_run)
{
    run_commands("for name in $(stepbench --help | sed -n 's/^  \\([a-z]*\\)   *[A-Z].*/\\1/p'); do "
                 "stepbench $name --help | grep '^  stepbench ' || exit; done",
                 12);
}

#define COMMANDS_IN(files) \
    "(cd \"$SOURCE\" && sed -n '/^```sh$/,/^```$/p' " files ") | grep -E '^(stepbench|sed|python3) '"

Test(documents, the_tutorial_runs)
{
    SUCCEED("sed -n '/^```ini$/,/^```$/{/```/!p}' \"$SOURCE/docs/tutorial.md\" >split.ini");
    run_commands(COMMANDS_IN("docs/tutorial.md"), 24);
}

Test(documents, the_manual_runs)
{
    run_commands(COMMANDS_IN("README.md $(ls docs/*.md | grep -v tutorial)"), 15);
}

Test(documents, the_tables_come_from_the_registry)
{
    for (int i = 0; i < 2; i++) {
        const char *what = i == 0 ? "methods" : "problems";
        const outcome run = shell("stepbench list %s --format md | diff - <(sed -n '/^<!-- list %s/,/^<!-- end/p' "
                                  "\"$SOURCE/docs/%s.md\" | grep '^|')",
                                  what, what, what);
        cr_expect_eq(run.status, 0, "docs/%s.md is stale; scripts/tables remakes it:\n%s", what, run.out);
    }
}

Test(documents, every_link_leads_somewhere)
{
    SUCCEED(
        "cd \"$SOURCE\" && for page in README.md docs/*.md results/*.md; do grep -oE '\\]\\([^)#:]+' $page | cut -c3- "
        "| "
        "while read -r target; do test -e \"$(dirname $page)/$target\" || { echo $page: $target >&2; exit 1; }; done; "
        "((PIPESTATUS[2] == 0)) || exit; done");
}
