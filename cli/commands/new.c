#include <string.h>

#include "cli/base/embedded.h"
#include "cli/commands/commands.h"

static exit_status print_template(const options *command_line)
{
    const char *what =
        sole_argument(command_line, "'method', 'force' or 'scenario'", split("method force scenario", ' '));
    for (const embedded_file *file = embedded_templates; file->name; file++)
        if (strncmp(file->name, what, strlen(what)) == 0)
            fputs(file->text, results);
    return EXIT_DONE;
}

const command new_command = {
    "new",
    IN_NEW,
    "method|force|scenario",
    "Where do I start?",
    "Prints a plug-in with a method, a plug-in with a force, or a scenario file. Each works as it is.",
    "new method > mine.c\nnew scenario > shot.ini",
    print_template,
};
