#include "cli/base/fail.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/progress.h"

FILE *results;
void (*before_leaving)(void);

static guard *volatile innermost;
static volatile sig_atomic_t pending_signal;

static void undo_all(void)
{
    for (const guard *each = innermost; each; each = each->outer)
        each->undo(each->subject);
    innermost = NULL;
}

/* Allocates nothing, because it also reports that memory has run out. Users' words may hold control characters. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char message[8192];
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        memcpy(message + sizeof message - 4, "...", 4);
    for (char *c = message; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7f)
            *c = '?';
    clear_progress();
    fflush(results);
    fprintf(stderr, "stepbench: %s\n", message);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    undo_all();
    say(format, arguments);
    va_end(arguments);
    if (before_leaving)
        before_leaving();
    _exit((int)status); /* whatever is still held is the system's to free */
}

void require(sb_status status)
{
    if (status != SB_OK)
        fail(EXIT_CANNOT_RUN, "%s", sb_status_text(status));
}

void finish(exit_status status)
{
    clear_progress();
    if (fflush(results) != 0 || ferror(results))
        fail(EXIT_CANNOT_RUN, "cannot write the output: %s", strerror(errno));
    if (before_leaving)
        before_leaving();
    exit((int)status);
}

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    if (innermost)
        pending_signal = number;
    else
        die_of(number);
}

void catch_signals(void)
{
    const int stoppers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof stoppers / sizeof *stoppers; i++) {
        struct sigaction before;
        if (sigaction(stoppers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stoppers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends the run quietly, whatever the parent had set */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN); /* a file past its quota is a failed write */
}

void begin_guard(guard *own, void (*undo)(void *subject), void *subject)
{
    *own = (guard){undo, subject, innermost};
    innermost = own;
}

void stop_if_interrupted(void)
{
    if (!pending_signal)
        return;
    undo_all();
    clear_progress();
    die_of(pending_signal);
}

void end_guard(guard *own)
{
    innermost = own->outer;
    stop_if_interrupted();
}
