#include "cli/output/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/process.h"
#include "cli/base/text.h"

static const double SECONDS_TO_DRAW = 120;

void require_gnuplot(void)
{
    const char *path = getenv("PATH");
    const words folders = split(path ? path : "/usr/bin:/bin", ':');
    for (size_t i = 0; i < folders.count; i++)
        if (access(text_of("%s/gnuplot", *folders.items[i] ? folders.items[i] : "."), X_OK) == 0)
            return;
    fail(EXIT_CANNOT_RUN,
         "figures need gnuplot, which is not on the PATH. On Debian or Ubuntu: apt install gnuplot-nox");
}

/* With no shell and no start-up files, and with the picture taken from its output: gnuplot never sees a file's name. */
buffer render(figure *plot, medium on)
{
    process gnuplot;
    buffer picture;
    const int error =
        start_process(&gnuplot, (const char *[]){"gnuplot", "-d", NULL}, script_for(plot, on), SECONDS_TO_DRAW);
    if (error)
        fail(EXIT_CANNOT_RUN, "cannot start gnuplot: %s", strerror(error));
    if (!collect_output(&gnuplot, &picture) || picture.size == 0)
        fail(EXIT_CANNOT_RUN, "gnuplot drew nothing: it %s\n%s", fate_of(&gnuplot), gnuplot.complaints);
    return picture;
}
