/* Software pipelining, for kernels that take square roots.
 *
 * Each evaluation in a step waits for the root in the one before, for longer than a CPU can look ahead. So the step is
 * cut into stages, each of which ends by starting a root. In one turn of the loop, every stage works on a different
 * register of particles:
 *
 *     turn      0  1  2  3  4
 *     stage 0   A  B  C  D
 *     stage 1      A  B  C  D       A's root has had a whole turn to finish
 */
#pragma once

#include "integrators/graph/operations.h"
#include "integrators/internal/kernels.h"

enum { RING_BYTES = 30 * 1024 }; /* so that it stays in L1 */
enum { AVX2_BYTES = 32, AVX512_BYTES = 64 };

typedef struct pipeline {
    int stages; /* 1 for a plain loop */
    int lag;    /* turns from one stage to the next */
    /* A value that a later stage reads is kept. AVX-512 has registers for that. Otherwise it goes into a ring in
     * memory, which has a column for each register of particles that is under way. */
    bool in_registers;
    bool has_own_loops; /* each stage, instead of a place in one loop: see fission.c */
    int columns, height;
    bool parameters_in_memory; /* to leave the registers to what is kept */

    /* For each node. An input is not kept but loaded again, and a fused product is computed by each sum that reads it.
     */
    int *stage;
    int *last_stage; /* that reads it */
} pipeline;

/* Returns SB_NO_MEMORY. Free `made->stage`. */
sb_status sb_plan_pipeline(const program *code, const kernel_recipe *recipe, pipeline *made);

/* Fills in a plan whose two arrays are there, and returns false if its ring would not fit. `work` has two ints for each
 * node. */
bool sb_plan_fission(const program *code, const kernel_recipe *recipe, pipeline *plan, int *work);

static inline int larger_int(int a, int b)
{
    return a > b ? a : b;
}

static inline bool is_root(const node *n)
{
    return n->varies && (n->op == OP_SQRT || n->op == OP_ESTIMATED_SQRT || n->op == OP_OVER_ROOT_CUBED);
}

/* Whether a node calls libm for each register of particles. Such a call takes longer than a root. `floor` is inline. */
static inline bool is_call(const node *n)
{
    return n->varies && sb_operations[n->op].in_c == SPELT_IN_LIBM && n->op != OP_FLOOR;
}

/* Whether a node has a stage of its own. */
static inline bool is_staged(const node *n)
{
    return n->varies && n->op >= OP_NEGATE && !n->is_fused;
}

static inline bool is_kept(const pipeline *plan, const program *code, int place)
{
    return is_staged(&code->nodes[place]) && plan->last_stage[place] > plan->stage[place];
}
