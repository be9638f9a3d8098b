/* From a recipe to the graph of its kernel. Each pass reads a program and makes a new one. */
#pragma once

#include "integrators/internal/kernels.h"

/* A method's step or start, or a force's term, as operations on scalars: each vector becomes its components, and each
 * evaluation a copy of the force. The inputs are the job's arrays. Returns SB_NO_MEMORY. */
sb_status sb_inline_force(const kernel_recipe *recipe, kernel_task task, program *made);

/* The same for a step or a start, but the results are the components of each of the method's nodes in turn, one for
 * each velocity. That tells a printer which values are a stage's. */
sb_status sb_inline_every_value(const kernel_recipe *recipe, kernel_task task, program *made);

/* About how many operations a step or a start has once it is inlined, if none of them is shared. */
double sb_estimate_inlined_size(const kernel_recipe *recipe, kernel_task task);

/* Replaces the program with a cheaper one that rounds differently. Returns SB_NO_MEMORY, and then leaves it as it was.
 */
sb_status sb_apply_fast_math(const kernel_recipe *recipe, program *code);

/* An explicit tableau's step, as a method's graph with fewer operations that rounds differently. Returns SB_NO_MEMORY,
 * or SB_UNSUPPORTED if the weights are far from adding up to 1. */
sb_status sb_regroup_tableau(const tableau *butcher, program *step);

/* In multiplications, roughly. */
double sb_cost_of(const program *code, const kernel_recipe *recipe);
/* Replaces a step with one that takes several registers of particles, an operation of each in turn. A step of many
 * stages is too long for the CPU to overlap it with the next, and too large to pipeline. The results are those of the
 * first register, then those of the second. Returns SB_NO_MEMORY, and then leaves it as it was. */
sb_status sb_interleave(const kernel_recipe *recipe, program *code);

static inline int registers_of(const program *code)
{
    int registers = 1;
    for (const node *n = code->nodes; n < code->nodes + code->count; n++)
        registers = n->op == OP_INPUT && n->value >= registers ? (int)n->value + 1 : registers;
    return registers;
}

/* Whether a step's stages get a loop each, as in fission.c. That takes the place of interleaving. */
bool sb_has_own_loops(const program *code, const kernel_recipe *recipe);

operation_counts sb_count_program(const program *code, const kernel_recipe *recipe);

/* All the passes in turn. Returns SB_NO_MEMORY, or SB_UNSUPPORTED for a task that the recipe does not have. */
sb_status sb_kernel_program(const kernel_recipe *recipe, kernel_task task, program *made);

/* Which array receives a kernel's first result. */
static inline int first_result_of(const kernel_recipe *recipe, kernel_task task)
{
    return task < TASK_START ? (int)state_size(recipe->force->shape) : 0;
}
