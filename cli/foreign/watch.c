#include "cli/foreign/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stepbench/stepper.h>

#include "bench/internal/sampler.h"
#include "cli/base/memory.h"

enum { OUTSIDE = -1, NAME_SIZE = 96, TICK_US = 5000 };

/* Each thread writes only its own cache lines, so being watched costs a call a few plain stores. */
typedef struct thread_state {
    _Alignas(128) volatile int inside; /* a plug-in's index, or OUTSIDE */
    volatile int latest;
    volatile unsigned runs;
    const char *entry_address;
    char entry[NAME_SIZE];
} thread_state;

typedef struct shared_page {
    atomic_int thread_count;
    volatile bool finished; /* the child is leaving on its own terms */
    thread_state threads[SB_MAX_THREADS];
} shared_page;

static shared_page *shared;
static _Thread_local thread_state *own;

plugin_call enter_plugin(int index, const char *entry, bool starts_run)
{
    if (!own) {
        own = &shared->threads[atomic_fetch_add(&shared->thread_count, 1) % SB_MAX_THREADS];
        own->inside = OUTSIDE;
    }
    const int outer = own->inside;
    if (outer == OUTSIDE && entry != own->entry_address) {
        own->entry_address = entry;
        strncpy(own->entry, entry ? entry : "", NAME_SIZE - 1);
    }
    own->runs += starts_run && outer == OUTSIDE;
    own->inside = own->latest = index;
    plugin_call call = {.outer = outer};
    fegetmode(&call.mode);
    return call;
}

void leave_plugin(const plugin_call *call)
{
    /* Reading the mode is much quicker than setting it. */
    femode_t now = call->mode;
    fegetmode(&now);
    if (memcmp(&now, &call->mode, sizeof now) != 0)
        fesetmode(&call->mode);
    own->inside = call->outer;
}

static void mark_finished(void)
{
    shared->finished = true;
    (void)enter_plugin(shared->threads->latest, NULL, true); /* destructors are still to run */
}

static const thread_state *busy_thread(void)
{
    for (int i = 0; i < atomic_load(&shared->thread_count) && i < SB_MAX_THREADS; i++)
        if (shared->threads[i].inside != OUTSIDE)
            return &shared->threads[i];
    return NULL;
}

bool plugin_is_running(void)
{
    return shared && busy_thread();
}

static _Noreturn void blame(words names, const char *what)
{
    const thread_state *thread = busy_thread() ? busy_thread() : shared->threads;
    const char *name = (size_t)thread->latest < names.count ? names.items[thread->latest] : join(names, ", ");
    fail(EXIT_CANNOT_RUN, "the plug-in %s%s %s", name,
         *thread->entry ? text_of(" (%.*s)", NAME_SIZE - 1, thread->entry) : "", what);
}

static void stop_child(void *subject)
{
    const pid_t child = *(pid_t *)subject;
    kill(child, SIGTERM); /* first, so that it can remove its temporary files */
    for (int i = 0; i < 400 && waitpid(child, NULL, WNOHANG) == 0; i++) {
        if (i == 200)
            kill(child, SIGKILL);
        usleep(TICK_US);
    }
}

/* The time inside plug-ins is sampled, and starts from zero with each run. */
static _Noreturn void watch(pid_t child, words names, double limit)
{
    guard tidy;
    begin_guard(&tidy, stop_child, &child);
    int status = 0;
    double spent = 0;
    unsigned runs = 0;
    for (double last = sb_seconds_now(); waitpid(child, &status, WNOHANG) != child;) {
        usleep(TICK_US);
        stop_if_interrupted();
        const double now = sb_seconds_now();
        spent = shared->threads->runs != runs ? 0 : spent + (busy_thread() ? fmin(now - last, 0.2) : 0);
        runs = shared->threads->runs;
        last = now;
        if (spent > limit)
            blame(names, text_of("timed out: one run took more than %g s (see --timeout)", limit));
    }
    end_guard(&tidy);

    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal_number == SIGPIPE || signal_number == SIGINT)
        raise(signal_number);
    if (signal_number)
        blame(names, text_of("crashed with signal %d (%s)", signal_number, strsignal(signal_number)));
    if (!shared->finished)
        blame(names, text_of("ended the program, with status %d", WEXITSTATUS(status)));
    _exit(WEXITSTATUS(status));
}

void start_watch(words names, double seconds)
{
    const pid_t parent = getpid();
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        fail(EXIT_CANNOT_RUN, "cannot start a process for the plug-ins: %s", strerror(errno));
    if (child > 0)
        watch(child, names, seconds);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_CANNOT_RUN);
    before_leaving = mark_finished;
    FILE *moved = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    if (!moved || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        fail(EXIT_CANNOT_RUN, "cannot write the output: %s", strerror(errno));
    results = moved;
    setvbuf(stdout, NULL, _IOLBF, 0);
}

void leave_watch(void)
{
    static shared_page unwatched;
    shared = shared ? &unwatched : NULL;
    own = NULL;
}
