/* The compiler and the flags that build one plug-in, from its file's name, --cflags, $CC and $CXX. */
#pragma once

#include "cli/input/values.h"

typedef struct build_flags {
    words compiler; /* with any flags that its variable holds */
    words ours;
    words users;           /* they come last, so that they win, and so that libraries follow the code that needs them */
    bool is_cxx;           /* some source is C++, so the C++ compiler must link */
    words library_folders; /* where the loader must look for the user's shared libraries */
    bool names_code;       /* the user's flags bring in sources, libraries or headers */
} build_flags;

bool is_c_source(const char *path);
bool is_source(const char *path); /* C or C++ */

/* `cflags` may be NULL, and is split as a shell would. Fails with status 2 if it cannot be. `aligns_code` is for two
 * builds that are timed against each other. */
build_flags flags_for(const char *source, const given *cflags, bool aligns_code);

typedef struct toolchain {
    const char *compiler, *flags;
} toolchain;

/* The first line of the compiler's --version, and the flags. */
toolchain describe_build(const build_flags *flags);
