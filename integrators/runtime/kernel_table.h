/* The kernels that a stepper has for its method and its force, and how to run one on any number of particles. */
#pragma once

#include "integrators/internal/kernels.h"

typedef struct kernel_table {
    kernel_recipe recipe;
    size_t lanes;
    size_t arrays;                   /* that a step reads and writes */
    sb_kernel *wide[KERNEL_TASKS];   /* for the recipe's ISA */
    sb_kernel *scalar[KERNEL_TASKS]; /* in strict math */
} kernel_table;

/* With the built-in kernels, where there are any. */
kernel_table sb_make_kernel_table(const kernel_recipe *recipe, size_t lanes);

/* Compiles what a stepper of `count` particles lacks. Fails as sb_compile_kernels does. */
sb_status sb_fill_kernel_table(kernel_table *table, const sb_compiler *compiler, size_t count,
                               bool takes_single_particles);

/* Bytes that one thread needs, to run a kernel on a part of a register. */
size_t sb_padding_size(const kernel_table *table);

static inline bool has_kernel(const kernel_table *table, kernel_task task)
{
    return table->wide[task] || table->scalar[task];
}

void sb_run_kernel_with_tail(const kernel_table *table, kernel_task task, const sb_job *job, void *padding);

/* The table must have the kernel. A cheap step on a tile takes only 100 ns, so the common case makes no further call.
 */
static inline void run_kernel(const kernel_table *table, kernel_task task, const sb_job *job, void *padding)
{
    if (table->wide[task] && (job->count & (table->lanes - 1)) == 0)
        table->wide[task](job);
    else
        sb_run_kernel_with_tail(table, task, job, padding);
}
