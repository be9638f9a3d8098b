#include "bench/peers/threads_race.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/internal/machine.h"
#include "bench/peers/pair_race.h"

enum { MOST_LOADS = 256 };

/* A process that computes until it is killed, or its parent ends. */
static pid_t start_load(void)
{
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0)
        return child;
    while (getppid() == parent)
        for (volatile int i = 0; i < 1000000; i++)
            continue;
    _exit(0);
}

/* A sample lasts for many time slices, so that it holds its share of the waits. The median of short ones would not. */
static bool race_on_busy_cores(const race_problem *orbit, size_t particles)
{
    runner one = runner_for(orbit, "rk4", particles);
    one.entry.steps = one.least_steps = 8000000 / particles;
    runner two = one;
    two.entry.how.threads = 2;
    char label[100];
    (void)snprintf(label, sizeof label, "two threads over one, with every core busy: rk4, orbit, %zu", particles);
    return race_pair(label, two, one, -2);
}

bool race_threads(const race_problem *orbit)
{
    const machine here = describe_machine();
    if (!here.has_threads || here.cores < 2) {
        puts("There is no race of threads: it needs OpenMP and two cores.");
        return true;
    }
    puts("| threads | ns | over ns | ratio | 95% interval | bound | |\n|---|--:|--:|--:|---|---|---|");
    const runner one = runner_for(orbit, "rk4", 200000);
    runner two = one;
    two.entry.how.threads = 2;
    bool holds = race_pair("one thread over two: rk4, orbit, 200000", one, two, 1.5);

    pid_t loads[MOST_LOADS];
    const size_t wanted = smaller((size_t)here.cores, MOST_LOADS);
    size_t started = 0;
    while (started < wanted && (loads[started] = start_load()) > 0)
        started++;
    holds &= started == wanted;
    for (size_t particles = 2000; started == wanted && particles <= 200000; particles *= 10)
        holds &= race_on_busy_cores(orbit, particles);
    while (started-- > 0) {
        (void)kill(loads[started], SIGKILL);
        (void)waitpid(loads[started], NULL, 0);
    }
    return holds;
}
