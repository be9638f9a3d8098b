/* Threads: the order of shares and passes, and the rule for a busy machine. The times here are made up. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "integrators/internal/team.h"

TestSuite(team, .timeout = 120);

enum { SHARES = 3, PASSES = 200 };

typedef struct progress {
    _Atomic int done[SHARES];
    _Atomic int out_of_order;
} progress;

static void take_share(void *context, int share, uint64_t pass)
{
    progress *all = context;
    all->out_of_order += all->done[share] != (int)pass;
    for (int other = 0; other < SHARES; other++)
        all->out_of_order += all->done[other] < (int)pass;
    all->done[share]++;
}

Test(team, takes_every_share_once_a_pass_and_no_pass_early)
{
    progress all = {0};
    team *three = sb_team_create(SHARES);
    sb_team_run(three, &(team_work){take_share, &all, SHARES, PASSES, .size = 1});
    free(three);
    cr_expect_eq(all.out_of_order, 0);
    for (int share = 0; share < SHARES; share++)
        cr_expect_eq(all.done[share], PASSES);
}

Test(team, stalls_that_are_far_apart_change_nothing)
{
    stall_record record = {0};
    for (int second = 1; second < 10; second++) {
        record = sb_after_stall(record, second, 0.004);
        cr_expect_leq(record.alone_until, second);
    }
}

/* The worst case: whenever the team is tried, it stalls for 4 ms. */
Test(team, stalls_that_recur_take_a_small_share_of_the_time)
{
    stall_record record = {0};
    double lost = 0;
    for (double now = 1; now < 11; lost += 0.004) {
        now += 0.004;
        record = sb_after_stall(record, now, 0.004);
        now = record.alone_until > now ? record.alone_until : now;
    }
    cr_expect_lt(lost / 10, 0.12);
}

Test(team, a_long_sleep_does_not_stop_the_threads_for_long)
{
    const stall_record record = sb_after_stall(sb_after_stall((stall_record){0}, 1, 0.004), 3601, 3600);
    cr_expect_lt(record.alone_until, 3602);
}
