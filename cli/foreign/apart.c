#include "cli/foreign/apart.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/foreign/watch.h"

/* Nobody should wait a minute for a hint. The status tells the end of the work from a plug-in's own call of exit. */
enum { MOST_SECONDS = 10, FINISHED = 86 };

void limit_time_apart(double seconds)
{
    alarm((unsigned)ceil(fmin(seconds, MOST_SECONDS)));
}

static _Noreturn void work_in_silence(void (*work)(void *self, FILE *out), void *self, int pipe_end)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGALRM, SIG_DFL);
    leave_watch();
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    FILE *out = fdopen(pipe_end, "w");
    if (!out || nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        _exit(EXIT_CANNOT_RUN);
    work(self, out);
    _exit(fflush(out) == 0 ? FINISHED : EXIT_CANNOT_RUN);
}

const char *run_apart(void (*work)(void *self, FILE *out), void *self, buffer *output)
{
    *output = (buffer){0};
    int ends[2];
    fflush(NULL); /* or the child could write what is buffered a second time */
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        return text_of("could not start: %s", strerror(errno));
    if (child == 0)
        work_in_silence(work, self, ends[1]);

    close(ends[1]);
    FILE *copy = open_buffer(output);
    char chunk[4096];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0 || (size < 0 && errno == EINTR);)
        fwrite(chunk, 1, size > 0 ? (size_t)size : 0, copy);
    close_buffer(copy);
    close(ends[0]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status) == FINISHED ? NULL : text_of("ended early, with status %d", WEXITSTATUS(status));
    return WTERMSIG(status) == SIGALRM
               ? "timed out"
               : text_of("crashed with signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
}
