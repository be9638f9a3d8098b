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

enum { SECONDS_TO_COMPILE = 600, MOST_LIBRARY_BYTES = 500000000 };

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

static void add_all(words *command, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        APPEND(command->items, command->count, items[i]);
}

#define ADD(command, ...) \
    add_all(command, (const char *[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *))

/* A C++ compiler would take a .c file for C++. */
static void add_argument(words *command, const build_flags *flags, const char *word)
{
    if (flags->is_cxx && *word != '-' && is_c_source(word))
        ADD(command, "-x", "c", word, "-x", "none");
    else
        ADD(command, word);
}

static words command_for(const char *source, const build_flags *flags, const char *folder, sb_precision precision,
                         const char *library)
{
    words command = {0};
    add_all(&command, flags->compiler.items, flags->compiler.count);
    add_all(&command, flags->ours.items, flags->ours.count);
    ADD(&command, own_names_first, "-I", folder);
    if (precision == SB_F32)
        ADD(&command, "-DSB_PLUGIN_F32");
    /* A name that starts with - or @ would be an option. */
    add_argument(&command, flags, text_of("%s%s", strchr("-@", *source) ? "./" : "", source));
    for (size_t i = 0; i < flags->users.count; i++)
        add_argument(&command, flags, flags->users.items[i]);
    for (size_t i = 0; i < flags->library_folders.count; i++)
        ADD(&command, "-Xlinker", "-rpath", "-Xlinker", flags->library_folders.items[i]);
    ADD(&command, "-lm", "-o", library, NULL);
    return command;
}

static const char *compile(const char *source, const build_flags *flags, const char *folder, sb_precision precision)
{
    const char *library = text_of("%s/plugin%d.so", folder, (int)precision);
    const words command = command_for(source, flags, folder, precision, library);
    process child;
    buffer output;
    const int error = start_process(&child, command.items, (buffer){0}, SECONDS_TO_COMPILE);
    if (error)
        fail(EXIT_CANNOT_RUN, "cannot start the %s compiler '%s' for %s: %s. Install %s, or give a shared object.",
             flags->is_cxx ? "C++" : "C", command.items[0], source, strerror(error),
             flags->is_cxx ? "g++, set CXX" : "gcc, set CC");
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

void compile_plugin(const char *source, const build_flags *flags, const char *libraries[2])
{
    const char *chosen = getenv("TMPDIR");
    const char *temporary = text_of("%s", chosen && *chosen ? chosen : "/tmp");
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
    libraries[SB_F64] = compile(source, flags, folder, SB_F64);
    libraries[SB_F32] = compile(source, flags, folder, SB_F32);
    require(setenv("TMPDIR", temporary, 1) == 0 ? SB_OK : SB_NO_MEMORY);
    remove_folder(folder);
    end_guard(&tidy);
}
