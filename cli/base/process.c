#include "cli/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/internal/sampler.h"
#include "cli/base/files.h"

enum { TICK_MS = 20, MOST_CHILDREN = 256 };

/* The children that the shell left us before it became us, such as the reader of `> >(tee log)`. */
static pid_t inherited[MOST_CHILDREN];
static size_t inherited_count;

static size_t list_children(pid_t *children)
{
    char text[MOST_CHILDREN * 8];
    const int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, sizeof text - 1);
    if (file >= 0)
        close(file);
    text[length > 0 ? length : 0] = '\0';
    size_t count = 0;
    for (char *next = text; count < MOST_CHILDREN && strchr(next, ' '); next++)
        children[count++] = (pid_t)strtol(next, &next, 10);
    return count;
}

static bool is_inherited(pid_t pid)
{
    for (size_t i = 0; i < inherited_count; i++)
        if (inherited[i] == pid)
            return true;
    return false;
}

/* A descendant that left the process group becomes our child when its parent dies. */
static void kill_family(void *subject)
{
    process *child = subject;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &child->wait_status, 0) < 0 && errno == EINTR)
        continue;
    for (bool found = true; found;) {
        pid_t children[MOST_CHILDREN];
        found = false;
        for (size_t i = list_children(children); i-- > 0;)
            if (!is_inherited(children[i]) && kill(children[i], SIGKILL) == 0)
                found = waitpid(children[i], NULL, 0) > 0 || found;
    }
}

static int spawn(pid_t *pid, const char *const argv[], const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    for (int i = 0; i < 3 && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!error)
        error = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int start_process(process *child, const char *const argv[], buffer input, double seconds)
{
    int output[2];
    int errors[2];
    if (pipe2(output, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0)
        return errno;
    const int streams[] = {memory_file(input), output[1], errors[1]};
    *child = (process){.output = output[0], .errors = errors[0], .deadline = sb_seconds_now() + seconds};
    inherited_count = list_children(inherited);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    begin_guard(&child->tidy, kill_family, child);
    const int error = spawn(&child->pid, argv, streams);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    if (error) {
        close(child->output);
        close(child->errors);
        end_guard(&child->tidy);
    }
    return error;
}

static void read_complaints(process *child)
{
    static const char gap[] = "\n[...]\n";
    const size_t size = sizeof child->complaints - 1;
    if (child->complaint_size == size) {
        memcpy(child->complaints + size / 2 - (sizeof gap - 1), gap, sizeof gap - 1);
        memmove(child->complaints + size / 2, child->complaints + size - size / 4, size / 4);
        child->complaint_size = size / 2 + size / 4;
    }
    const ssize_t length = read(child->errors, child->complaints + child->complaint_size, size - child->complaint_size);
    if (length == 0) {
        close(child->errors);
        child->errors = -1;
    }
    child->complaint_size += length > 0 ? (size_t)length : 0;
    child->complaints[child->complaint_size] = '\0';
}

static bool has_exited(const process *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

/* Returns 0 once the program has exited and nothing is left to read, or at the deadline. */
static ssize_t read_output(void *cookie, char *data, size_t size)
{
    process *child = cookie;
    while (!child->timed_out) {
        const bool exited = has_exited(child);
        struct pollfd pipes[] = {{child->output, POLLIN, 0}, {child->errors, POLLIN, 0}};
        const int ready = poll(pipes, 2, exited ? 0 : child->output < 0 && child->errors < 0 ? 1 : TICK_MS);
        stop_if_interrupted();
        if (ready == 0 && exited)
            break;
        child->timed_out = sb_seconds_now() > child->deadline;
        if (ready > 0 && pipes[1].revents)
            read_complaints(child);
        const ssize_t length = ready > 0 && pipes[0].revents ? read(child->output, data, size) : -1;
        if (length > 0)
            return length;
        if (length == 0) {
            close(child->output);
            child->output = -1;
        }
    }
    return 0;
}

FILE *output_of(process *child)
{
    FILE *stream = fopencookie(child, "r", (cookie_io_functions_t){.read = read_output});
    require(stream ? SB_OK : SB_NO_MEMORY);
    return stream;
}

bool end_process(process *child, bool patient)
{
    char unread[4096];
    const double deadline = child->deadline;
    const bool timed_out = child->timed_out;
    if (!patient) /* long enough for a program that is failing to say why */
        child->deadline = sb_seconds_now() + 0.3;
    while (read_output(child, unread, sizeof unread) > 0)
        continue;
    kill_family(child);
    if (!patient && child->timed_out && !timed_out && child->deadline < deadline) {
        child->timed_out = false;
        child->wait_status = 0;
    }
    close(child->output);
    close(child->errors);
    end_guard(&child->tidy);
    return !child->timed_out && child->wait_status == 0;
}

bool collect_output(process *child, buffer *output)
{
    FILE *copy = open_buffer(output);
    char piece[16384];
    for (ssize_t length; (length = read_output(child, piece, sizeof piece)) > 0;)
        fwrite(piece, 1, (size_t)length, copy);
    close_buffer(copy);
    return end_process(child, true);
}

const char *fate_of(const process *child)
{
    if (child->timed_out)
        return "ran past its time limit";
    if (WIFSIGNALED(child->wait_status))
        return text_of("was killed by signal %d (%s)", WTERMSIG(child->wait_status),
                       strsignal(WTERMSIG(child->wait_status)));
    return text_of("exited with status %d", WEXITSTATUS(child->wait_status));
}
