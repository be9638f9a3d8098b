#include "tests/cli/shell.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/files.h"
#include "cli/base/text.h"

static char folder[] = "/tmp/stepbench-test-XXXXXX";
static bool entered;

static void enter_folder(void)
{
    if (entered)
        return;
    entered = true;
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("PATH", text_of("%s:%s", PROGRAM_FOLDER, getenv("PATH")), 1);
    setenv("SOURCE", SOURCE_FOLDER, 1);
}

void leave_folder(void)
{
    if (entered)
        shell("rm -rf %s", folder);
}

static const char *captured(int file)
{
    buffer content;
    cr_assert_eq(read_file(text_of("/proc/self/fd/%d", file), 1 << 28, &content), 0);
    close(file);
    return content.data;
}

outcome shell(const char *format, ...)
{
    char command[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    enter_folder();

    const int streams[] = {memory_file((buffer){0}), memory_file((buffer){0}), memory_file((buffer){0})};
    const pid_t child = fork();
    if (child == 0) {
        for (int i = 0; i < 3; i++)
            dup2(streams[i], i);
        signal(SIGINT, SIG_DFL); /* a suite that runs in the background inherits it ignored */
        execlp("bash", "bash", "-o", "pipefail", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    close(streams[0]);
    return (outcome){text_of("%s", command), WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     captured(streams[1]), captured(streams[2])};
}

void write_text(const char *name, const char *text)
{
    enter_folder();
    write_file(name, (buffer){(char *)text, strlen(text)});
}

static words split_row(const char *line)
{
    words cells = {0};
    char *text = keep(strlen(line) + 1, 1);
    bool quoted = false;
    APPEND(cells.items, cells.count, text);
    for (const char *c = line; *c; c++) {
        if (*c == ',' && !quoted)
            APPEND(cells.items, cells.count, ++text);
        else if (*c == '"' && !(quoted && c[1] == '"'))
            quoted = !quoted;
        else
            *text++ = *(c += *c == '"');
    }
    return cells;
}

static words lines_of(outcome run)
{
    static const char *last_output;
    static words last_lines;
    if (run.out != last_output)
        last_lines = split(last_output = run.out, '\n');
    return last_lines;
}

size_t row_count(outcome run)
{
    return lines_of(run).count - 2;
}

const char *cell_at(outcome run, size_t row, const char *column)
{
    cr_assert(*run.out && row < row_count(run), "%s\nhas no row %zu", run.command, row);
    const words names = split_row(lines_of(run).items[0]);
    const words cells = split_row(lines_of(run).items[row + 1]);
    cr_assert_eq(cells.count, names.count);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], column) == 0)
            return cells.items[i];
    cr_assert_fail("%s\nhas no column %s", run.command, column);
    return "";
}

static bool meets(outcome run, size_t row, words conditions)
{
    for (size_t i = 0; i < conditions.count; i++) {
        const words sides = split(conditions.items[i], '=');
        if (strcmp(cell_at(run, row, sides.items[0]), sides.items[1]) != 0)
            return false;
    }
    return true;
}

const char *cell(outcome run, const char *where, const char *column)
{
    size_t row = strcmp(where, "last") == 0 ? row_count(run) - 1 : 0;
    while (strchr(where, '=') && !meets(run, row, split(where, ',')))
        row++;
    return cell_at(run, row, column);
}

double number(outcome run, const char *where, const char *column)
{
    const char *text = cell(run, where, column);
    return *text ? strtod(text, NULL) : NAN;
}

outcome expect_status(outcome run, int status)
{
    cr_assert_eq(run.status, status, "%s\nexited with %d, not %d:\n%.3000s", run.command, run.status, status, run.err);
    return run;
}

void expect_refusal(outcome run, int status, const char *word)
{
    cr_expect(run.status == status && strstr(run.err, word),
              "%s\nshould exit with %d and say '%s', but gave %d:\n%.2000s", run.command, status, word, run.status,
              run.err);
}
