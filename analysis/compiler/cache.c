#include "analysis/compiler/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 1000, MOST_BYTES = 64 * 1000 * 1000 };

/* FNV-1a. */
uint64_t sb_hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

bool sb_find_cache_folder(char folder[PATH_MAX])
{
    const char *given = getenv("XDG_CACHE_HOME");
    const bool is_given = given && *given == '/';
    const char *base = is_given ? given : getenv("HOME");
    if (!base || *base != '/' || strlen(base) > PATH_MAX / 2)
        return false;
    const int length = snprintf(folder, PATH_MAX, "%s%s", base, is_given ? "" : "/.cache");
    (void)mkdir(folder, 0700);
    (void)snprintf(folder + length, (size_t)(PATH_MAX - length), "/stepbench");
    (void)mkdir(folder, 0700);
    struct stat facts;
    return stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* Of the file's next `count` bytes. */
static bool find_checksum(FILE *file, off_t count, uint64_t key, uint64_t *checksum)
{
    char block[4096];
    *checksum = key;
    for (size_t length; count > 0; count -= (off_t)length) {
        length = count < (off_t)sizeof block ? (size_t)count : sizeof block;
        if (fread(block, 1, length, file) != length)
            return false;
        *checksum = sb_hash_bytes(*checksum, block, length);
    }
    return true;
}

bool sb_entry_is_sound(const char *path, uint64_t key)
{
    struct stat facts;
    uint64_t found;
    uint64_t stored;
    FILE *file =
        stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size < MOST_BYTES ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    const bool sound = find_checksum(file, facts.st_size - (off_t)sizeof stored, key, &found) &&
                       fread(&stored, sizeof stored, 1, file) == 1 && stored == found;
    (void)futimens(fileno(file), NULL);
    (void)fclose(file);
    return sound;
}

bool sb_seal_entry(const char *path, uint64_t key)
{
    struct stat facts;
    uint64_t checksum;
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "r+be") : NULL;
    if (!file)
        return false;
    const bool sealed = find_checksum(file, facts.st_size, key, &checksum) && fseek(file, 0, SEEK_END) == 0 &&
                        fwrite(&checksum, sizeof checksum, 1, file) == 1;
    return fclose(file) == 0 && sealed;
}

/* Each new entry takes the place of a few old ones at most, so a scan for each costs little. */
void sb_trim_cache(const char *folder)
{
    DIR *list = opendir(folder);
    for (bool too_full = list != NULL; too_full;) {
        char oldest[NAME_MAX + 1] = "";
        time_t oldest_time = 0;
        double bytes = 0;
        int files = 0;
        rewinddir(list);
        for (const struct dirent *entry; (entry = readdir(list));) {
            struct stat facts;
            if (fstatat(dirfd(list), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode))
                continue;
            bytes += (double)facts.st_size;
            if (files++ == 0 || facts.st_mtime < oldest_time) {
                oldest_time = facts.st_mtime;
                (void)snprintf(oldest, sizeof oldest, "%s", entry->d_name);
            }
        }
        too_full = (files > MOST_FILES || bytes > MOST_BYTES) && unlinkat(dirfd(list), oldest, 0) == 0;
    }
    if (list)
        (void)closedir(list);
}
