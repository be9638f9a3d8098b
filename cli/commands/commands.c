#include "cli/commands/commands.h"

#include <string.h>

#include "cli/base/files.h"
#include "cli/base/progress.h"
#include "cli/output/gnuplot.h"

const command *const commands[] = {
    &compare_command, &run_command,    &converge_command, &bench_command,    &stability_command,
    &inspect_command, &advise_command, &check_command,    &diagnose_command, &report_command,
    &export_command,  &list_command,   &show_command,     &new_command,      NULL,
};

const char *sole_argument(const options *command_line, const char *expected, words choices)
{
    const words named = command_line->arguments;
    if (named.count == 0)
        fail(EXIT_BAD_INPUT, "%s needs %s", command_line->command, expected);
    if (named.count > 1)
        fail(EXIT_BAD_INPUT, "%s takes %s, so '%s' is one word too many", command_line->command, expected,
             shortened(named.items[1], 60));
    for (size_t i = 0; i < choices.count; i++)
        if (strcmp(named.items[0], choices.items[i]) == 0)
            return named.items[0];
    if (choices.count > 0)
        fail(EXIT_BAD_INPUT, "%s takes %s, not '%s'%s", command_line->command, expected, shortened(named.items[0], 60),
             suggestion(named.items[0], choices));
    return named.items[0];
}

bool wants_plot(const options *all)
{
    if (!all->plot.use)
        return false;
    if (all->plot.on != MEDIUM_TERMINAL)
        check_writable(all->plot.path);
    require_gnuplot();
    return true;
}

void save_plot(const options *all, figure *plot)
{
    const buffer picture = render(plot, all->plot.on);
    clear_progress();
    if (all->plot.on != MEDIUM_TERMINAL) {
        write_file(all->plot.path, picture);
        return;
    }
    /* A drawing must not end up among data. */
    FILE *out = all->format.value == FORMAT_TEXT ? results : stderr;
    fflush(results);
    fputs(picture.data + strspn(picture.data, "\f"), out);
}
