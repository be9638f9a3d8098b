/* OpenMP's environment and the system's limits decide which threads there are. */
#include "tests/cli/shell.h"

static void need_threads(void)
{
    if (shell("stepbench run --threads 2").status != 0)
        cr_skip_test("this build has no threads");
}

CLI_SUITE(threads);

static const char bench[] = "stepbench bench drag --method euler --particles 100k --format csv";

Test(threads, pinning_hides_no_core)
{
    need_threads();
    const double cores = number(SUCCEED("echo cores; env -u OMP_NUM_THREADS nproc"), "first", "cores");
    cr_expect_eq(number(SUCCEED("OMP_PROC_BIND=true %s --threads all", bench), "first", "threads"), cores);
}

Test(threads, the_column_says_what_ran)
{
    need_threads();
    const outcome run = SUCCEED("OMP_THREAD_LIMIT=2 OMP_WAIT_POLICY=passive %s --threads 3 --layout soa,aos", bench);
    cr_expect_eq(number(run, "layout=soa", "threads"), 2);
    cr_expect_eq(number(run, "layout=aos", "threads"), 2);
}

/* No system has room for a stack of a million gigabytes. */
Test(threads, failing_to_make_one_is_status_3)
{
    need_threads();
    if (SANITIZED)
        cr_skip_test("the sanitizers make threads in their own way");
    expect_refusal(shell("OMP_STACKSIZE=1000000G %s --threads 2", bench), 3, "--threads");
    SUCCEED("stepbench new method >m.c");
    const outcome watched = shell("OMP_STACKSIZE=1000000G %s --threads 2 --plugin m.c", bench);
    expect_refusal(watched, 3, "--threads");
    EXPECT_LACKS(watched.err, "m.c");
}
