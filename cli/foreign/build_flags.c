#include "cli/foreign/build_flags.h"

#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include "cli/base/files.h"
#include "cli/base/process.h"
#include "integrators/internal/names.h"

enum { SECONDS_TO_ANSWER = 20 };

/* The kernels' own flags, so that the timings compare, and a baseline holds from one machine to the next. */
static const char OPTIMISATION[] = "-O3 -ffp-contract=off -fno-math-errno"
#ifdef __x86_64__
                                   " -march=native"
#endif
    ;

/* Without the last flag, no exported function could be inlined, as it would be in the user's own program. */
static const char SHARED_OBJECT[] = "-fPIC -shared -fno-semantic-interposition";

/* The loader would otherwise merge the static variables of inline functions and templates across all plug-ins. */
static const char FOR_CXX[] = "-fvisibility=hidden";

/* A short loop that comes to straddle a cache line can take 40% longer, though none of its instructions has changed. */
static const char ON_CACHE_LINES[] = "-falign-functions=64 -falign-loops=64";

static const char FOR_C[] = "-Werror=implicit-function-declaration";

static bool has_ending(const char *path, const char *endings)
{
    const char *dot = strrchr(path, '.');
    return dot && list_has_word(endings, dot);
}

bool is_c_source(const char *path)
{
    return has_ending(path, ".c");
}

static bool is_cxx_source(const char *path)
{
    return has_ending(path, ".cpp .cc .cxx .c++ .C");
}

bool is_source(const char *path)
{
    return is_c_source(path) || is_cxx_source(path);
}

static void add_words(words *list, const char *text)
{
    const words parts = split(text, ' ');
    for (size_t i = 0; i < parts.count; i++)
        if (*parts.items[i])
            APPEND(list->items, list->count, parts.items[i]);
}

static void add_as_shell_would(words *list, const given *use)
{
    char *line = text_of("%s", use->text);
    for (char *end = line; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    wordexp_t parts;
    const int error = wordexp(line, &parts, WRDE_NOCMD | WRDE_UNDEF);
    require(error == WRDE_NOSPACE ? SB_NO_MEMORY : SB_OK);
    if (error)
        refuse_option(use, "'%s' %s", shortened(line, 80),
                      error == WRDE_CMDSUB   ? "holds a command; put it in double quotes, so that your shell runs it"
                      : error == WRDE_BADVAL ? "uses a variable that is not set, or not exported"
                                             : "has an open quote, or one of | & ; < > ( ) { } outside quotes");
    for (size_t i = 0; i < parts.we_wordc; i++)
        APPEND(list->items, list->count, text_of("%s", parts.we_wordv[i]));
    wordfree(&parts);
}

static void add_library_folder(build_flags *flags, const char *folder)
{
    char *whole = realpath(folder, NULL);
    if (whole)
        APPEND(flags->library_folders.items, flags->library_folders.count, text_of("%s", whole));
    free(whole);
}

static bool starts_with(const char *word, const char *start)
{
    return strncmp(word, start, strlen(start)) == 0;
}

build_flags flags_for(const char *source, const given *cflags, bool aligns_code)
{
    build_flags flags = {.is_cxx = is_cxx_source(source)};
    for (const given *use = cflags; use; use = use->next)
        add_as_shell_would(&flags.users, use);
    bool has_own_level = false;
    for (size_t i = 0; i < flags.users.count; i++) {
        const char *word = flags.users.items[i];
        const bool is_file = *word != '-';
        has_own_level |= starts_with(word, "-O");
        flags.is_cxx |= is_file && is_cxx_source(word);
        flags.names_code |= (is_file && (is_source(word) || has_ending(word, ".o .a .so"))) ||
                            starts_with(word, "-I") || starts_with(word, "-L");
        if (starts_with(word, "-L") && (word[2] || i + 1 < flags.users.count))
            add_library_folder(&flags, word[2] ? word + 2 : flags.users.items[i + 1]);
        if (is_file && (has_ending(word, ".so") || strstr(word, ".so.")))
            add_library_folder(&flags, path_beside(word, "."));
    }

    const char *chosen = getenv(flags.is_cxx ? "CXX" : "CC");
    add_words(&flags.compiler, chosen && chosen[strspn(chosen, " ")] ? chosen : flags.is_cxx ? "c++" : "cc");
    add_words(&flags.ours, has_own_level ? "" : OPTIMISATION);
    add_words(&flags.ours, SHARED_OBJECT);
    add_words(&flags.ours, flags.is_cxx ? FOR_CXX : FOR_C);
    add_words(&flags.ours, aligns_code ? ON_CACHE_LINES : "");
    return flags;
}

static const char *compiler_version(words compiler)
{
    const char **command =
        memcpy(keep(compiler.count + 2, sizeof *command), compiler.items, compiler.count * sizeof *command);
    command[compiler.count] = "--version";
    process child;
    buffer output;
    if (start_process(&child, command, (buffer){0}, SECONDS_TO_ANSWER) != 0 || !collect_output(&child, &output) ||
        output.size == 0)
        return join(compiler, " ");
    return copy_text(output.data, strcspn(output.data, "\n"));
}

toolchain describe_build(const build_flags *flags)
{
    words all = {0};
    for (size_t i = 0; i < flags->compiler.count; i++)
        if (all.count > 0 || flags->compiler.items[i][0] == '-')
            APPEND(all.items, all.count, flags->compiler.items[i]);
    add_words(&all, join(flags->ours, " "));
    for (size_t i = 0; i < flags->users.count; i++)
        APPEND(all.items, all.count, shell_quoted(flags->users.items[i]));
    return (toolchain){compiler_version(flags->compiler), join(all, " ")};
}
