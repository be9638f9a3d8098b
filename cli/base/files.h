/* Files that are written whole or not at all. */
#pragma once

#include "cli/base/memory.h"

/* Fails now if `path` plainly cannot be written later, so that no work is wasted. */
void check_writable(const char *path);

typedef struct file_to_write {
    const char *path;
    buffer content;
} file_to_write;

/* Writes each beside its place, and only when all are whole moves them there. */
void write_files(const file_to_write *files, size_t count);

static inline void write_file(const char *path, buffer content)
{
    write_files(&(file_to_write){path, content}, 1);
}

/* Returns an errno, or 0. EFBIG means more than `most` bytes. */
int read_file(const char *path, size_t most, buffer *content);

/* A text file's content as UTF-8, without a byte-order mark. Fails if it is no text, and so no file of this `kind`. */
char *decoded_text(const char *path, buffer content, const char *kind);

/* The file's name, without its folder and its ending. */
const char *stem_of(const char *path);

/* Where `path` leads if it starts from the folder that `file` is in. */
const char *path_beside(const char *file, const char *path);

/* False, with errno set, if not all of it could be written. */
bool write_all(int file, buffer content);

/* A file in memory, to be read from its start. */
int memory_file(buffer content);
