/* Compiled kernels on disk, in a folder that several processes may share. An entry is a shared object followed by a
 * checksum, and is named by a hash of all that decided its contents. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint64_t sb_hash_bytes(uint64_t hash, const void *bytes, size_t count);

/* $XDG_CACHE_HOME/stepbench or ~/.cache/stepbench, made if need be. False unless only this user can write to it, since
 * what is in it gets run. */
bool sb_find_cache_folder(char folder[PATH_MAX]);

/* Whether the file is whole, and was sealed with this key. It then counts as used just now. */
bool sb_entry_is_sound(const char *path, uint64_t key);

/* Appends the checksum. */
bool sb_seal_entry(const char *path, uint64_t key);

/* Removes the files that have gone unused for longest, until the folder is within its bounds. */
void sb_trim_cache(const char *folder);
