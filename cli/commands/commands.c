#include "cli/commands/commands.h"

#include <string.h>

const command *const commands[] = {
    &compare_command,
    &run_command,
    &converge_command,
    &bench_command,
    &stability_command,
    &advise_command,
    &check_command,
    &diagnose_command,
    &report_command,
    &list_command,
    &show_command,
    &new_command,
    NULL,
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
