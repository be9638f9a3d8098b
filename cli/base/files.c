#include "cli/base/files.h"

#include <errno.h>
#include <fcntl.h>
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

int memory_file(buffer content)
{
    const int file = memfd_create("stepbench", MFD_CLOEXEC);
    if (file < 0 || !write_all(file, content) || lseek(file, 0, SEEK_SET) != 0)
        fail(EXIT_CANNOT_RUN, "cannot make a file in memory: %s", strerror(errno));
    return file;
}
