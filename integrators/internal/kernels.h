/* Kernels: C functions that are generated from the graphs of a method and a force, when the library is built or later.
 */
#pragma once

#include <stepbench/compiler.h>

#include "integrators/internal/kernel_set.h"
#include "integrators/internal/rules.h"

enum {
    LARGEST_BLOCK = 64,     /* particles: a multiple of every register and of a cache line */
    BATCH_BYTES = 24 * 1024 /* what a tile's arrays may take in batch mode: with room to spare in a 32 KiB L1 cache */
};

/* The first three are a force's terms alone. In the rest the force is fused into a method. */
typedef enum kernel_task {
    TASK_ACCELERATION = TERM_ACCELERATION,
    TASK_UNDAMPED = TERM_UNDAMPED,
    TASK_DAMPING = TERM_DAMPING,
    TASK_START,
    TASK_STEP,
    TASK_STEP_PAIR, /* two steps for one load and store */
    TASK_HELD_STEP, /* for walls: a step in strict math that honours the job's `held`, `t_each` and `h_each` */
    KERNEL_TASKS
} kernel_task;

/* All that decides a kernel's code, besides its task. */
typedef struct kernel_recipe {
    const method_rule *method; /* NULL if it has no graph */
    const sb_formula *force;   /* likewise */
    sb_isa isa;
    sb_precision precision;
    sb_math math;
    uint32_t varying; /* a bit for each parameter that may have an array in `each` */
    bool has_walls;   /* and so needs TASK_HELD_STEP */
    /* The job's one array holds a struct for each particle, and the loop is left to the compiler to vectorise. */
    bool in_structs;
    /* A step may take this many registers of particles at once, so its count is a multiple of that many. 0 counts as 1.
     */
    int interleave;
} kernel_recipe;

static inline uint64_t method_hash_for(const method_rule *method, kernel_task task)
{
    return task < TASK_START ? 0 : task == TASK_START ? method->start.hash : method->step.hash;
}

/* Fast math is fused multiply-adds, and what is built on them. */
static inline bool fuses(sb_isa isa, sb_math math)
{
    return math == SB_MATH_FAST && (isa == SB_ISA_AVX2 || isa == SB_ISA_AVX512 || isa == SB_ISA_NEON);
}

/* Whether a kernel calls libm on whole registers, as far as vector_libm.h can, and not on each lane. */
static inline bool has_vector_libm(const kernel_recipe *recipe)
{
    return fuses(recipe->isa, recipe->math) && !recipe->in_structs;
}

/* Whether this build has the ISA, whatever the CPU. */
bool sb_isa_is_built(sb_isa isa);

/* Particles in a register. The build must have the recipe's ISA. */
size_t sb_lanes_of(const kernel_recipe *recipe);

/* The widest that this build has and this CPU runs. */
sb_isa sb_best_isa(void);

/* Looks for a recipe's kernels by their graphs, so a copy of a built-in method's file finds them too. `sets` ends with
 * NULL. Where there is no set for fast math, the strict one serves. A task without a kernel gets NULL. */
void sb_find_kernels(const kernel_set *const *sets, const kernel_recipe *recipe, sb_kernel *found[KERNEL_TASKS]);

/* Generates and compiles those that `found` lacks, and leaves NULL for a task that the recipe does not have, or that is
 * too large to compile quickly. Returns SB_NO_MEMORY, or SB_FAILED if the compiler does. */
sb_status sb_compile_kernels(const sb_compiler *compiler, const kernel_recipe *recipe, sb_kernel *found[KERNEL_TASKS]);

/* The arithmetic for one particle. A fused multiply-add counts as one multiplication, and a comparison as an addition.
 */
typedef struct operation_counts {
    double adds, multiplies, roots, divisions;
    double calls; /* of libm */
} operation_counts;

/* Counts a kernel's graph, without what is the same for every particle. Returns SB_NO_MEMORY, or SB_UNSUPPORTED for a
 * task that the recipe does not have. */
SB_INTERNAL sb_status sb_count_operations(const kernel_recipe *recipe, kernel_task task, operation_counts *counts);

/* The arithmetic of SB_FORCE_N_BODY for one body's pull on another. */
SB_INTERNAL operation_counts sb_count_pair_operations(const kernel_recipe *recipe);

/* The force's graph, or NULL for a callback. */
SB_INTERNAL const sb_formula *sb_formula_of(const sb_force *force);

/* The method's rule, or NULL for one that is written in C. */
SB_INTERNAL const method_rule *sb_rule_of(const sb_method *method);

/* What a stepper with this definition runs. */
SB_INTERNAL kernel_recipe sb_recipe_for(const sb_stepper_def *def, sb_precision precision);
