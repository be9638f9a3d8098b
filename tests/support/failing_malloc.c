/* Preloaded into a program, fails its allocation number $FAIL_ALLOCATION, and then makes the file "failed". */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static long remaining;

/* Counting starts with main: what the loader and OpenMP do before it is not ours to survive. */
void *gsl_set_error_handler(void *handler);

static void ignore_error(void)
{
}

void *gsl_set_error_handler_off(void)
{
    const char *which = getenv("FAIL_ALLOCATION");
    remaining = which ? strtol(which, NULL, 10) : 0;
    unsetenv("LD_PRELOAD");
    return gsl_set_error_handler((void *)ignore_error);
}

static bool fails(void)
{
    if (--remaining != 0)
        return false;
    close(open("failed", O_CREAT | O_WRONLY, 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : real_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? NULL : real_memalign(alignment, size);
}
