/* An sb_compiler that runs $CC, or cc, and keeps what it makes. Whatever goes wrong here costs only time. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stepbench/analysis.h>

#include "analysis/compiler/cache.h"

extern char **environ;

enum { MOST_WORDS = 128, LONGEST_COMMAND = 4096 };

typedef struct loaded {
    uint64_t key;
    void *library; /* NULL if it could not be made */
    struct loaded *next;
} loaded;

typedef struct system_compiler {
    sb_compiler calls;
    loaded *libraries;
} system_compiler;

static const char *compiler_command(void)
{
    const char *given = getenv("CC");
    return given && given[strspn(given, " ")] ? given + strspn(given, " ") : "cc";
}

/* The command, and the size and date of its program, which change when it is upgraded. Asking it for its version would
 * take longer than all the rest of a hit in the cache. */
static uint64_t hash_of_compiler(void)
{
    const char *command = compiler_command();
    const int length = (int)strcspn(command, " ");
    const char *const search_path = getenv("PATH");
    const char *folders = memchr(command, '/', (size_t)length) || !search_path ? "" : search_path;
    struct stat facts = {0};
    for (bool last = false; !last; folders += strcspn(folders, ":") + 1) {
        char path[PATH_MAX];
        const int span = (int)strcspn(folders, ":");
        (void)snprintf(path, sizeof path, "%.*s%s%.*s", span, folders, span ? "/" : "", length, command);
        last = stat(path, &facts) == 0 || !folders[span];
    }
    const int64_t identity[] = {facts.st_size, facts.st_mtime};
    return sb_hash_bytes(sb_hash_bytes(0xCBF29CE484222325U, command, strlen(command)), identity, sizeof identity);
}

/* The start files would set flush-to-zero for the whole process, if $CC holds -Ofast. */
static bool run_compiler(const char *flags, FILE *source, const char *output)
{
    char command[LONGEST_COMMAND];
    char *words[MOST_WORDS + 2];
    size_t count = 0;
    char *rest = NULL;
    if (snprintf(command, sizeof command, "%s %s -w -pipe -fPIC -shared -nostartfiles -x c - -lm -o",
                 compiler_command(), flags) >= LONGEST_COMMAND)
        return false;
    for (char *word = strtok_r(command, " ", &rest); word && count < MOST_WORDS; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    words[count++] = (char *)output;
    words[count] = NULL;

    posix_spawn_file_actions_t streams;
    pid_t child = 0;
    if (posix_spawn_file_actions_init(&streams) != 0)
        return false;
    const bool started = posix_spawn_file_actions_adddup2(&streams, fileno(source), STDIN_FILENO) == 0 &&
                         posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                         posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO) == 0 &&
                         posix_spawnp(&child, words[0], &streams, NULL, words, environ) == 0;
    (void)posix_spawn_file_actions_destroy(&streams);
    int status = -1;
    while (started && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

/* Compiles into a new file in the folder, whose name it leaves in `path`. If it fails, there is no such file. */
static bool build_in(const char *folder, const char *source, const char *flags, char path[PATH_MAX])
{
    const int file = snprintf(path, PATH_MAX, "%s/stepbench-XXXXXX", folder) < PATH_MAX ? mkstemp(path) : -1;
    if (file < 0)
        return false;
    (void)close(file);
    FILE *text = tmpfile();
    const bool built = text && fputs(source, text) != EOF && fflush(text) == 0 &&
                       lseek(fileno(text), 0, SEEK_SET) == 0 && run_compiler(flags, text, path);
    if (text)
        (void)fclose(text);
    if (!built)
        (void)unlink(path);
    return built;
}

/* An entry gets its name only once it is whole, so another process sees all of it or nothing. */
static void *load_from_cache(uint64_t key, const char *source, const char *flags)
{
    char folder[PATH_MAX];
    char entry[PATH_MAX];
    char fresh[PATH_MAX];
    if (!sb_find_cache_folder(folder) || snprintf(entry, sizeof entry, "%s/%016" PRIx64 ".so", folder, key) >= PATH_MAX)
        return NULL;
    if (!sb_entry_is_sound(entry, key)) {
        if (!build_in(folder, source, flags, fresh))
            return NULL;
        if (!sb_seal_entry(fresh, key) || rename(fresh, entry) != 0) {
            (void)unlink(fresh);
            return NULL;
        }
        sb_trim_cache(folder);
    }
    return dlopen(entry, RTLD_NOW | RTLD_LOCAL);
}

/* In a folder of its own, because a linker replaces its output, and others may write to the temporary folder. */
static void *load_without_cache(const char *source, const char *flags)
{
    const char *given = getenv("TMPDIR");
    char folder[PATH_MAX];
    char path[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/stepbench-XXXXXX", given && *given ? given : "/tmp") >= PATH_MAX ||
        !mkdtemp(folder))
        return NULL;
    void *library = NULL;
    if (build_in(folder, source, flags, path)) {
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        (void)unlink(path);
    }
    (void)rmdir(folder);
    return library;
}

static const void *load(void *user, const char *source, const char *flags)
{
    system_compiler *self = user;
    const uint64_t key = sb_hash_bytes(sb_hash_bytes(hash_of_compiler(), flags, strlen(flags)), source, strlen(source));
    loaded *known = self->libraries;
    while (known && known->key != key)
        known = known->next;
    if (!known && (known = malloc(sizeof *known))) {
        void *library = load_from_cache(key, source, flags);
        *known = (loaded){key, library ? library : load_without_cache(source, flags), self->libraries};
        self->libraries = known;
    }
    return known && known->library ? dlsym(known->library, "sb_kernels") : NULL;
}

sb_status sb_compiler_create(sb_compiler **compiler)
{
    system_compiler *made = malloc(sizeof *made);
    *compiler = (sb_compiler *)made;
    if (made)
        *made = (system_compiler){{load, made}, NULL};
    return made ? SB_OK : SB_NO_MEMORY;
}

void sb_compiler_destroy(sb_compiler *compiler)
{
    for (loaded *next, *each = compiler ? ((system_compiler *)compiler)->libraries : NULL; each; each = next) {
        next = each->next;
        if (each->library)
            (void)dlclose(each->library);
        free(each);
    }
    free(compiler);
}
