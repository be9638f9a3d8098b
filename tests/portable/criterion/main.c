#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/portable/criterion/criterion.h"

enum { MOST_TESTS = 1000 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MOST_TESTS];
static int test_count, current, failures, skips;
static jmp_buf next_test;

void add_test(const char *name, void (*run)(void))
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void note_result(bool holds, bool fatal, const char *file, int line)
{
    if (holds)
        return;
    printf("%s:%d: %s fails\n", file, line, tests[current].name);
    failures++;
    if (fatal)
        longjmp(next_test, 1);
}

void skip_test(void)
{
    skips++;
    longjmp(next_test, 1);
}

int main(void)
{
    for (current = 0; current < test_count; current++)
        if (setjmp(next_test) == 0)
            tests[current].run();
    printf("%d tests, %d skipped, %d failed checks\n", test_count, skips, failures);
    return failures > 0 || test_count == 0;
}
