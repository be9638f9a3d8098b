/* The table that ends each file of built-in kernels. Those files are slow to compile, so this needs no header that is
 * likely to change. */
#pragma once

#include <stdint.h>

#include "integrators/internal/job.h"

typedef struct kernel_entry {
    uint64_t method_hash; /* 0 for the force alone */
    int task;             /* a kernel_task */
    sb_kernel *run;
} kernel_entry;

/* What one generated file holds: kernels of several methods, under one force and for one machine. */
typedef struct kernel_set {
    uint64_t force_hash;
    int isa, precision, math;
    bool varying;
    const kernel_entry *entries;
    size_t count;
} kernel_set;
