#include "bench/internal/machine.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "bench_variants.h"

/* The rest of the first line that starts with `key`, after any blanks and colon. */
static bool read_field(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "re");
    char line[256];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        (void)fclose(file);
    if (found) {
        const char *rest = line + strlen(key) + strspn(line + strlen(key), " \t:");
        (void)snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    return found;
}

/* Infinite if the field is missing, or is no number. */
static double read_number(const char *path, const char *key)
{
    char text[64];
    char *end = text;
    const double value = read_field(path, key, text, sizeof text) ? strtod(text, &end) : 0;
    return end == text ? HUGE_VAL : value;
}

static void find_caches(machine *here)
{
    for (int index = 0; index < 8; index++) {
        char path[3][80];
        const char *const names[] = {"level", "size", "type"};
        for (int i = 0; i < 3; i++)
            (void)snprintf(path[i], sizeof path[i], "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, names[i]);
        const double level = read_number(path[0], "");
        const double kibibytes = read_number(path[1], "");
        char unused[8];
        if (level >= 1 && level <= CACHE_LEVELS && isfinite(kibibytes) &&
            !read_field(path[2], "Instruction", unused, sizeof unused))
            here->cache_bytes[(int)level - 1] = 1024 * kibibytes;
    }
}

machine describe_machine(void)
{
    machine here = {.cores = 1, .compiler = BUILD_COMPILER, .flags = BUILD_FLAGS};
    struct utsname system;
    if (!read_field("/proc/cpuinfo", "model name", here.cpu, sizeof here.cpu))
        (void)snprintf(here.cpu, sizeof here.cpu, "%s", uname(&system) == 0 ? system.machine : "unknown");
    find_caches(&here);
#ifdef __OPTIMIZE__
    here.optimised = !strstr(here.flags, "-fsanitize") && !strstr(here.flags, "-O0");
#endif
#ifdef _OPENMP
    here.has_threads = true;
    /* Under OMP_PROC_BIND or OMP_PLACES, this thread was pinned before main, and only OpenMP knows what it had. */
    here.cores = omp_get_num_procs();
#else
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        here.cores = CPU_COUNT(&allowed);
#endif
    return here;
}

double available_bytes(void)
{
    double bytes = fmin(1024 * read_number("/proc/meminfo", "MemAvailable"),
                        (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    bytes = fmin(bytes, read_number("/sys/fs/cgroup/memory.max", ""));
    bytes = fmin(bytes, read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""));
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)space.rlim_cur - 1024 * read_number("/proc/self/status", "VmSize"));
    return fmax(bytes, 0);
}
