#include <string.h>

#include "cli/base/embedded.h"
#include "cli/commands/commands.h"

static exit_status print_template(const options *command_line)
{
    const char *what = sole_argument(command_line, "'step', 'tableau', 'method', 'force', 'scenario' or 'model'",
                                     split("step tableau method force scenario model", ' '));
    for (const embedded_file *file = embedded_templates; file->name; file++)
        if (strncmp(file->name, what, strlen(what)) == 0)
            fputs(file->text, results);
    return EXIT_DONE;
}

const command new_command = {
    "new",
    IN_NEW,
    "step|tableau|method|force|scenario|model",
    "Where do I start?",
    "Prints a method file with a step's lines or a Butcher tableau, a plug-in with a method or a force in C, a "
    "scenario file, or a system of your own. Each works as it is.",
    "new tableau > mine.ini\nnew method > mine.c\nnew scenario > shot.ini",
    print_template,
};
