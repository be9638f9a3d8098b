#pragma once

/* Compiles a plug-in's source with $CC, or cc, once for each precision, and gives paths for dlopen that outlive every
 * temporary file. The second is NULL if the source does not compile with SB_PLUGIN_F32. */
void compile_plugin(const char *source, const char *libraries[2]);

typedef struct toolchain {
    const char *compiler, *flags;
} toolchain;

/* What compile_plugin uses: the first line of the compiler's --version, and its flags with those in $CC. */
toolchain plugin_toolchain(void);
