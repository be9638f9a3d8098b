/* The machine and the build that a timing belongs to. */
#pragma once

#include <stdbool.h>

enum { CACHE_LEVELS = 3 };

typedef struct machine {
    char cpu[96];
    int cores;                        /* that this process may use */
    double cache_bytes[CACHE_LEVELS]; /* of data; 0 where unknown */
    const char *compiler;
    const char *flags; /* of the kernels */
    bool optimised;
    bool has_threads;
} machine;

machine describe_machine(void);

/* What can be had without swapping, within the limits of the process and of its container. */
double available_bytes(void);
