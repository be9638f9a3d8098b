#include "cli/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void cannot_write(const char *path, int error)
{
    fail(EXIT_CANNOT_RUN, "cannot write '%s': %s", path, strerror(error));
}

static const char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? copy_text(path, (size_t)(slash - path) + 1) : "./";
}

void check_writable(const char *path)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        cannot_write(path, EISDIR);
    if (!*path || (!exists && errno != ENOENT) || access(exists ? path : folder_of(path), W_OK) != 0)
        cannot_write(path, errno);
}

bool write_all(int file, buffer content)
{
    for (size_t done = 0; done < content.size;) {
        const ssize_t written = write(file, content.data + done, content.size - done);
        stop_if_interrupted();
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

typedef struct draft {
    const char *target; /* where links lead */
    char *temporary;    /* NULL until it exists, and for a device or a pipe, which is written in place */
} draft;

static void remove_drafts(void *subject)
{
    for (const draft *each = subject; each->target; each++)
        if (each->temporary)
            unlink(each->temporary);
}

static void write_draft(const file_to_write *wanted, draft *made)
{
    char resolved[PATH_MAX];
    struct stat status;
    const bool exists = stat(wanted->path, &status) == 0;
    made->target = realpath(wanted->path, resolved) ? text_of("%s", resolved) : wanted->path;

    int file = -1;
    if (exists && !S_ISREG(status.st_mode)) {
        file = open(wanted->path, O_WRONLY | O_CLOEXEC);
    } else {
        char *name = text_of("%s.stepbench-XXXXXX", folder_of(made->target));
        const mode_t mask = umask(0);
        umask(mask);
        file = mkostemp(name, O_CLOEXEC);
        if (file >= 0) {
            made->temporary = name;
            fchmod(file, exists ? status.st_mode & 0777 : 0666 & ~mask);
        }
    }
    stop_if_interrupted();
    if (file < 0 || !write_all(file, wanted->content) || (made->temporary && fsync(file) != 0) || close(file) != 0)
        cannot_write(wanted->path, errno);
}

void write_files(const file_to_write *files, size_t count)
{
    draft *drafts = keep(count + 1, sizeof *drafts);
    guard tidy;
    begin_guard(&tidy, remove_drafts, drafts);
    for (size_t i = 0; i < count; i++)
        write_draft(&files[i], &drafts[i]);
    for (size_t i = 0; i < count; i++)
        if (drafts[i].temporary && rename(drafts[i].temporary, drafts[i].target) != 0)
            cannot_write(files[i].path, errno);
    end_guard(&tidy);
}

int read_file(const char *path, size_t most, buffer *content)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    FILE *copy = open_buffer(content);
    char piece[65536];
    ssize_t length = 0;
    size_t total = 0;
    while (total <= most && (length = read(file, piece, sizeof piece)) > 0)
        total += fwrite(piece, 1, (size_t)length, copy);
    const int error = total > most ? EFBIG : length < 0 ? errno : 0;
    close(file);
    close_buffer(copy);
    return error;
}

/* Windows' editors and PowerShell save UTF-16. */
char *decoded_text(const char *path, buffer content, const char *kind)
{
    if (content.size >= 2 && (memcmp(content.data, "\xff\xfe", 2) == 0 || memcmp(content.data, "\xfe\xff", 2) == 0)) {
        size_t room = 2 * content.size;
        char *const text = keep(room + 1, 1);
        char *next = text;
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            fail(EXIT_CANNOT_RUN, "%s: cannot convert UTF-16; save it as UTF-8", path);
        const bool converted = iconv(converter, &content.data, &content.size, &next, &room) != (size_t)-1;
        iconv_close(converter);
        if (!converted)
            fail(EXIT_BAD_INPUT, "%s: this UTF-16 text is damaged", path);
        content = (buffer){text, (size_t)(next - text)};
    }
    if (strlen(content.data) != content.size)
        fail(EXIT_BAD_INPUT, "%s: this is not a text file, so it is no %s", path, kind);
    for (char *space = content.data; (space = strstr(space, "\xc2\xa0"));) /* no-break, as pasted from a page */
        memset(space, ' ', 2);
    return content.data + (strncmp(content.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

const char *stem_of(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *ending = strrchr(name, '.');
    return ending && ending > name ? copy_text(name, (size_t)(ending - name)) : name;
}

const char *path_beside(const char *file, const char *path)
{
    return *path == '/' || !strchr(file, '/') ? path : text_of("%s%s", folder_of(file), path);
}

int memory_file(buffer content)
{
    const int file = memfd_create("stepbench", MFD_CLOEXEC);
    if (file < 0 || !write_all(file, content) || lseek(file, 0, SEEK_SET) != 0)
        fail(EXIT_CANNOT_RUN, "cannot make a file in memory: %s", strerror(errno));
    return file;
}
