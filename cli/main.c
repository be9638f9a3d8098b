#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <gsl/gsl_errno.h>

#include "cli/base/memory.h"
#include "cli/foreign/plugins.h"
#include "cli/foreign/watch.h"
#include "cli/help.h"
#include "cli/input/arguments.h"

static const command *find_command(const char *name)
{
    words names = {0};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0)
            return *each;
        APPEND(names.items, names.count, (*each)->name);
    }
    const char *hint = suggestion(name, names);
    fail(EXIT_BAD_INPUT, "unknown command '%s'%s", shortened(name, 60), *hint ? hint : "; see 'stepbench --help'");
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* A file of ours must never get the number of a closed standard stream. Opened for reading, writes to it still fail. */
static void reserve_standard_streams(void)
{
    int file = open("/dev/null", O_RDONLY);
    while (file >= 0 && file <= STDERR_FILENO)
        file = open("/dev/null", O_RDONLY);
    if (file >= 0)
        close(file);
}

static bool dispatched;

/* OpenMP calls exit(1) when it cannot make a thread, and status 1 would say that a check failed. The watching process
 * reports an exit from a plug-in. */
static void catch_openmp_exit(void)
{
    if (!dispatched && !plugin_is_running())
        fail(EXIT_CANNOT_RUN, "cannot start the threads: ask for fewer with --threads, or raise the system's limits on "
                              "processes and memory");
}

static exit_status dispatch(int count, char **arguments)
{
    if (count == 0) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        print_version();
    } else if (strcmp(arguments[0], "--manual") == 0) {
        print_manual();
    } else if (asks_for_help(arguments[0]) || strcmp(arguments[0], "help") == 0) {
        count > 1 ? print_command_help(find_command(arguments[1])) : print_overview(results);
    } else {
        const command *chosen = find_command(arguments[0]);
        for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++) {
            if (asks_for_help(arguments[i])) {
                print_command_help(chosen);
                return EXIT_DONE;
            }
        }
        options command_line = {chosen->name, chosen->bit, .typed = {(const char **)arguments, (size_t)count}};
        read_arguments(&command_line, count - 1, arguments + 1);
        load_plugins(&command_line);
        return chosen->run(&command_line);
    }
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    results = stdout;
    reserve_standard_streams();
    catch_signals();
    gsl_set_error_handler_off();
    require(atexit(catch_openmp_exit) == 0 ? SB_OK : SB_NO_MEMORY);
    const exit_status status = dispatch(argc - 1, argv + 1);
    dispatched = true;
    finish(status);
}
