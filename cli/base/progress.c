#include "cli/base/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "bench/internal/sampler.h"

static const double QUIET_SECONDS = 0.25, REDRAW_SECONDS = 0.1;

static bool showing;

void show_progress(const char *what, double done)
{
    static double next_time;
    const double now = sb_seconds_now();
    if (next_time == 0)
        next_time = now + QUIET_SECONDS;
    if (now < next_time)
        return;
    next_time = now + REDRAW_SECONDS;
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%.60s %3.0f%%\033[K", what, 100 * done);
    showing = true;
}

void clear_progress(void)
{
    if (showing)
        fputs("\r\033[K", stderr);
    showing = false;
}
