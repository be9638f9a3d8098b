#include "cli/foreign/libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/base/memory.h"

/* The first file of that name in the folders that the loader searches for this handle. */
static bool find_library(void *handle, const char *name, struct stat *found)
{
    Dl_serinfo size;
    if (dlinfo(handle, RTLD_DI_SERINFOSIZE, &size) != 0)
        return false;
    Dl_serinfo *search = memcpy(keep(1, size.dls_size + sizeof size), &size, sizeof size);
    if (dlinfo(handle, RTLD_DI_SERINFO, search) != 0)
        return false;
    const Dl_serpath *folders = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++)
        if (stat(text_of("%s/%s", folders[i].dls_name, name), found) == 0)
            return true;
    return false;
}

const char *clashing_library(void *first, void *second)
{
    struct link_map *loaded;
    struct link_map *end;
    if (dlinfo(first, RTLD_DI_LINKMAP, (void *)&loaded) != 0 || dlinfo(second, RTLD_DI_LINKMAP, (void *)&end) != 0)
        return NULL;
    /* What an object needs is loaded after it, and before the next plug-in. */
    for (; loaded != end && loaded->l_next && loaded->l_next != end; loaded = loaded->l_next) {
        const char *name = basename(loaded->l_next->l_name);
        struct stat files[2];
        if (find_library(first, name, &files[0]) && find_library(second, name, &files[1]) &&
            (files[0].st_dev != files[1].st_dev || files[0].st_ino != files[1].st_ino))
            return name;
    }
    return NULL;
}
