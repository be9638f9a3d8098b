#include "cli/output/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/base/files.h"
#include "cli/base/process.h"
#include "cli/base/progress.h"
#include "cli/input/values.h"
#include "cli/output/table.h"

static const double SECONDS_TO_DRAW = 120;

static medium medium_of(const given *use)
{
    static const char *const endings[] = {[MEDIUM_PNG] = ".png", [MEDIUM_SVG] = ".svg", [MEDIUM_PDF] = ".pdf"};
    const char *ending = strrchr(use->text, '.');
    for (medium on = MEDIUM_PNG; ending && on <= MEDIUM_PDF; on++)
        if (strcasecmp(ending, endings[on]) == 0)
            return on;
    if (strcmp(use->text, "-") != 0)
        refuse_option(use, "'%s' must end in .png, .svg or .pdf, or be - for the terminal", use->text);
    return MEDIUM_TERMINAL;
}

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

bool wants_plot(const options *all)
{
    const given *use = all->of[OPT_PLOT];
    if (use && medium_of(use) != MEDIUM_TERMINAL)
        check_writable(use->text);
    if (use)
        require_gnuplot();
    return use != NULL;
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

void save_plot(const options *all, figure *plot)
{
    const given *use = all->of[OPT_PLOT];
    const medium on = medium_of(use);
    const buffer picture = render(plot, on);
    clear_progress();
    if (on != MEDIUM_TERMINAL) {
        write_file(use->text, picture);
        return;
    }
    /* A drawing must not end up among data. */
    FILE *out = one_option(all, OPT_FORMAT, FORMAT_TEXT) == FORMAT_TEXT ? results : stderr;
    fflush(results);
    fputs(picture.data + strspn(picture.data, "\f"), out);
}
