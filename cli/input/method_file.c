#include "cli/input/method_file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/base/files.h"
#include "cli/input/scene_input.h"
#include "integrators/internal/arrays.h"

enum { MAX_NAME_BYTES = 1000 };

typedef struct source {
    const char *path;
    dev_t device;
    ino_t inode;
} source;

static methods loaded;
static source *sources; /* of each */
static size_t source_count;

bool is_method_path(const char *word)
{
    const char *ending = strrchr(word, '.');
    return strchr(word, '/') || (ending && strcasecmp(ending, ".ini") == 0);
}

methods file_methods(void)
{
    return loaded;
}

const char *path_of_method(const sb_method *method)
{
    for (size_t i = 0; i < loaded.count; i++)
        if (loaded.items[i] == method)
            return sources[i].path;
    return NULL;
}

const char *method_word(const sb_method *method)
{
    const char *path = path_of_method(method);
    return !path ? method->name : is_method_path(path) ? path : text_of("./%s", path);
}

static _Noreturn void refuse_unread(const given *use, const char *path, int error)
{
    const char *message = error == EFBIG
                              ? text_of("%s is past the limit of %d bytes for a method file", path, SB_MAX_METHOD_BYTES)
                              : text_of("cannot read the method file '%s': %s", path, strerror(error));
    if (use)
        refuse_option(use, "%s", message);
    fail(EXIT_BAD_INPUT, "%s", message);
}

/* The names that the file's lines start with, and those that every method has. */
static words names_in(const char *text)
{
    words names = split("x v t h pi", ' ');
    for (const char *line = text; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        const size_t length = strcspn(line, " \t\r\n=+-*/#;[");
        if (length > 0)
            APPEND(names.items, names.count, copy_text(line, length));
    }
    return names;
}

/* The words that could stand where the mistake is. */
static words candidates_for(const char *text, const char *message)
{
    static const char *const lists[][2] = {{"unknown section", "method set start step tableau"},
                                           {"unknown key", "name summary order order_with_velocity"},
                                           {"unknown function", "f b dot " FUNCTION_NAMES},
                                           {"a tableau has", "embedded"}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (strstr(message, lists[i][0]))
            return split(lists[i][1], ' ');
    return strcmp(message, "unknown name") == 0 ? names_in(text) : (words){0};
}

static _Noreturn void refuse_text(const char *path, const char *text, sb_text_error error)
{
    const char *word = shortened(copy_text(text + error.offset, error.length), 60);
    const char *hint = suggestion(word, candidates_for(text, error.message));
    if (strcasecmp(word, "scenario") == 0)
        hint = ". A scenario goes in the place of the problem, without --method";
    fail(EXIT_BAD_INPUT, "%s:%zu: %s%s%s", path, error.line, error.length ? text_of("'%s': ", word) : "", error.message,
         hint);
}

static void check_name(const char *path, const char *name)
{
    if (strlen(name) > MAX_NAME_BYTES)
        fail(EXIT_BAD_INPUT, "%s: the method's name is past the limit of %d bytes", path, MAX_NAME_BYTES);
    if (strcasecmp(name, reference_method.name) == 0)
        fail(EXIT_BAD_INPUT, "%s: '%s' is what tables call the true motion; give another name under [method]", path,
             name);
}

const sb_method *load_method_file(const given *use, const char *word)
{
    const char *path = use && use->file ? path_beside(use->file, word) : word;
    struct stat status;
    if (stat(path, &status) != 0)
        refuse_unread(use, path, errno);
    for (size_t i = 0; i < loaded.count; i++)
        if (sources[i].device == status.st_dev && sources[i].inode == status.st_ino)
            return loaded.items[i];

    buffer content;
    const int unread = read_file(path, SB_MAX_METHOD_BYTES, &content);
    if (unread)
        refuse_unread(use, path, unread);
    const char *text = decoded_text(path, content, "method file");
    sb_method *method;
    sb_text_error error;
    const sb_status read = sb_method_create(text, stem_of(path), &method, &error);
    if (read == SB_INVALID)
        refuse_text(path, text, error);
    require(read);
    APPEND(loaded.items, loaded.count, method);
    APPEND(sources, source_count, ((source){path, status.st_dev, status.st_ino}));
    check_name(path, method->name);
    return method;
}
