#include "cli/foreign/compile.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/base/embedded.h"
#include "cli/base/files.h"
#include "cli/base/process.h"
#include "cli/base/text.h"

enum { SECONDS_TO_COMPILE = 120, MOST_LIBRARY_BYTES = 500000000 };

/* The kernels' own flags, so that the timings compare, and a baseline holds from one machine to the next. */
static const char flags[] = "-O3 -fPIC -shared -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration"
#ifdef __x86_64__
                            " -march=native"
#endif
    ;

/* The C library also exports names such as step, advance and gamma, and the loader would take those first. */
static const char own_names_first[] = "-Wl,-Bsymbolic";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_folder(void *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void add_words(words *command, const char *text)
{
    const words parts = split(text, ' ');
    for (size_t i = 0; i < parts.count; i++)
        if (*parts.items[i])
            APPEND(command->items, command->count, parts.items[i]);
}

static words compiler_command(void)
{
    const char *compiler = getenv("CC");
    words command = {0};
    add_words(&command, compiler && compiler[strspn(compiler, " ")] ? compiler : "cc");
    return command;
}

static const char *compile(const char *source, const char *folder, sb_precision precision)
{
    const char *library = text_of("%s/plugin%d.so", folder, (int)precision);
    words command = compiler_command();
    add_words(&command, flags);
    add_words(&command, own_names_first);
    add_words(&command, precision == SB_F32 ? "-DSB_PLUGIN_F32" : "");
    /* A name that starts with - or @ would be an option. */
    const char *rest[] = {"-I",  folder, "-o", library, text_of("%s%s", strchr("-@", *source) ? "./" : "", source),
                          "-lm", NULL};
    for (size_t i = 0; i < sizeof rest / sizeof *rest; i++)
        APPEND(command.items, command.count, rest[i]);

    process child;
    buffer output;
    const int error = start_process(&child, command.items, (buffer){0}, SECONDS_TO_COMPILE);
    if (error)
        fail(EXIT_CANNOT_RUN,
             "cannot start the C compiler '%s' for %s: %s. Install gcc, set CC, or give a shared object.",
             command.items[0], source, strerror(error));
    const bool compiled = collect_output(&child, &output);
    if (precision == SB_F64 && !compiled)
        fail(child.timed_out ? EXIT_CANNOT_RUN : EXIT_BAD_INPUT, "%s does not compile:\n%s%s", source, output.data,
             *child.complaints ? child.complaints : text_of("the compiler %s", fate_of(&child)));
    if (precision == SB_F64 && *child.complaints)
        note("the compiler says of %s:\n%s", source, child.complaints);
    if (!compiled)
        return NULL;

    buffer code;
    if (read_file(library, MOST_LIBRARY_BYTES, &code) != 0)
        fail(EXIT_CANNOT_RUN, "the compiler made nothing of %s", source);
    return text_of("/proc/self/fd/%d", memory_file(code));
}

void compile_plugin(const char *source, const char *libraries[2])
{
    const char *given = getenv("TMPDIR");
    const char *temporary = text_of("%s", given && *given ? given : "/tmp");
    char *folder = text_of("%s/stepbench-XXXXXX", temporary);
    const char *headers = NULL;
    guard tidy;
    begin_guard(&tidy, remove_folder, folder);
    if (!mkdtemp(folder) || mkdir(headers = text_of("%s/stepbench", folder), 0700) != 0)
        fail(EXIT_CANNOT_RUN, "cannot make a folder in %s to compile %s: %s", temporary, source, strerror(errno));
    for (const embedded_file *header = embedded_headers; header->name; header++)
        write_file(text_of("%s/%s", headers, header->name), (buffer){(char *)header->text, strlen(header->text)});

    /* The compiler's own temporary files then go with the folder, even if it is killed. */
    require(setenv("TMPDIR", folder, 1) == 0 ? SB_OK : SB_NO_MEMORY);
    libraries[SB_F64] = compile(source, folder, SB_F64);
    libraries[SB_F32] = compile(source, folder, SB_F32);
    require(setenv("TMPDIR", temporary, 1) == 0 ? SB_OK : SB_NO_MEMORY);
    remove_folder(folder);
    end_guard(&tidy);
}

static const char *compiler_version(void)
{
    words command = compiler_command();
    const char *typed = join(command, " ");
    add_words(&command, "--version");
    APPEND(command.items, command.count, NULL);
    process child;
    buffer output;
    if (start_process(&child, command.items, (buffer){0}, SECONDS_TO_COMPILE) != 0 ||
        !collect_output(&child, &output) || output.size == 0)
        return typed;
    return copy_text(output.data, strcspn(output.data, "\n"));
}

toolchain plugin_toolchain(void)
{
    static toolchain known;
    if (known.compiler)
        return known;
    const words command = compiler_command();
    words all = {0};
    for (size_t i = 0; i < command.count; i++)
        if (all.count > 0 || command.items[i][0] == '-')
            APPEND(all.items, all.count, command.items[i]);
    add_words(&all, flags);
    known = (toolchain){compiler_version(), join(all, " ")};
    return known;
}
