#include "integrators/passes/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

enum {
    MOST_STAGES = 8,
    MOST_TABLEAU_STAGES = 5,
    MOST_REGISTERS = 72 /* beyond this, copying them to the stack and back costs more than waiting for the roots */
};

/* Puts each node in the first stage that has its operands, and returns the last stage. A root is ready one stage after
 * its own. If nothing reads it but one product, that product is kept in its place, which often saves keeping both
 * factors. */
static int place_early(const program *code, int *stage, int *ready, int *readers)
{
    const node *nodes = code->nodes;
    for (int i = 0; i < code->count; i++)
        for (int k = 0; k < arity_of(nodes[i].op); k++)
            readers[nodes[i].in[k]]++;
    int last = 0;
    for (int i = 0; i < code->count; i++) {
        const node *n = &nodes[i];
        for (int k = 0; k < arity_of(n->op); k++)
            stage[i] = larger_int(stage[i], ready[n->in[k]]);
        ready[i] = stage[i] + is_root(n);
        for (int k = 0; n->op == OP_MULTIPLY && !n->is_fused && k < 2; k++)
            if (is_root(&nodes[n->in[k]]) && readers[n->in[k]] == 1 && ready[n->in[1 - k]] <= stage[n->in[k]])
                stage[i] = stage[n->in[k]];
        last = larger_int(last, stage[i]);
    }
    return last;
}

/* Works backward from the results, which the last stage stores, to find the last stage that reads each node. On the
 * way a node moves to the first stage that reads it, unless more than `allowance` of its operands would then be kept
 * longer. */
static void place_late(const program *code, int allowance, pipeline *plan, int *first_stage)
{
    for (int i = 0; i < code->count; i++) {
        first_stage[i] = plan->stages - 1;
        plan->last_stage[i] = 0;
    }
    for (int i = 0; i < code->result_count; i++)
        plan->last_stage[code->results[i]] = plan->stages - 1;
    for (int i = code->count; i-- > 0;) {
        const node *n = &code->nodes[i];
        int read[3];
        const int count = is_staged(n) ? values_read(code->nodes, n, read) : 0;
        int kept_longer = 0;
        for (int k = 0; k < count; k++)
            kept_longer += is_staged(&code->nodes[read[k]]) && plan->last_stage[read[k]] < first_stage[i];
        if (count > 0 && kept_longer <= allowance && !is_root(n) && n->op != OP_DIVIDE)
            plan->stage[i] = first_stage[i];
        for (int k = 0; k < count; k++) {
            first_stage[read[k]] = first_stage[read[k]] < plan->stage[i] ? first_stage[read[k]] : plan->stage[i];
            plan->last_stage[read[k]] = larger_int(plan->last_stage[read[k]], plan->stage[i]);
        }
    }
}

/* Places the nodes, and returns what keeping them takes: registers, or rows of the ring. `work` has 2 * count ints. */
static int place_nodes(const program *code, int allowance, pipeline *plan, int *work)
{
    memset(plan->stage, 0, (size_t)code->count * sizeof(int));
    memset(work, 0, 2 * (size_t)code->count * sizeof(int));
    plan->stages = 1 + place_early(code, plan->stage, work, work + code->count);
    place_late(code, allowance, plan, work);
    int kept = 0;
    for (int i = 0; i < code->count; i++)
        kept += !is_kept(plan, code, i) ? 0 : plan->in_registers ? plan->last_stage[i] - plan->stage[i] : 1;
    return kept;
}

/* A lag of two turns gives a root more time. It is used where the ring then leaves half of its room to the arrays. */
static bool lay_out_ring(pipeline *plan)
{
    for (plan->lag = 2; plan->lag > 0; plan->lag--) {
        for (plan->columns = 1; plan->columns <= plan->lag * (plan->stages - 1);)
            plan->columns *= 2;
        if (plan->lag * plan->columns * plan->height <= RING_BYTES / AVX2_BYTES)
            return true;
    }
    return false;
}

/* An adaptive step gets too few particles to fill and drain one loop. A long tableau reads each slope again in many
 * stages, and copying those from register to register costs more than a ring does. */
static bool may_share_one_loop(const kernel_recipe *recipe)
{
    return recipe->interleave <= 1 &&
           !(recipe->isa == SB_ISA_AVX512 && recipe->method && recipe->method->butcher.stages > MOST_TABLEAU_STAGES);
}

/* Returns false if too much would be under way. */
static bool plan_one_loop(const program *code, const kernel_recipe *recipe, pipeline *plan, int *work)
{
    plan->in_registers = recipe->isa == SB_ISA_AVX512;
    plan->parameters_in_memory = plan->in_registers && count_nodes(code, OP_PARAMETER) > 3;
    const int cautious = place_nodes(code, 0, plan, work);
    plan->height = place_nodes(code, 1, plan, work);
    if (plan->height >= cautious)
        plan->height = place_nodes(code, 0, plan, work);
    return plan->height > 0 && plan->stages <= MOST_STAGES &&
           (plan->in_registers ? plan->height <= MOST_REGISTERS : lay_out_ring(plan));
}

sb_status sb_plan_pipeline(const program *code, const kernel_recipe *recipe, pipeline *made)
{
    const size_t count = (size_t)code->count;
    int *work = calloc(4 * count, sizeof *work);
    if (!work)
        return SB_NO_MEMORY;
    const pipeline plain = {.stages = 1, .lag = 1, .stage = work, .last_stage = work + count};
    *made = plain;

    /* A step with a single root or call is short enough for the CPU to overlap it with the next particles' by itself.
     */
    int roots = 0;
    int calls = 0;
    for (int i = 0; i < code->count; i++) {
        roots += is_root(&code->nodes[i]);
        calls += is_call(&code->nodes[i]);
    }
    const bool is_wide = (recipe->isa == SB_ISA_AVX2 || recipe->isa == SB_ISA_AVX512) && !recipe->in_structs;
    if (!is_wide || roots + calls < 2 || registers_of(code) > 1)
        return SB_OK;
    /* A call spills every register, so one loop for all the stages would gain nothing. */
    const bool is_planned =
        (calls == 0 && may_share_one_loop(recipe) && plan_one_loop(code, recipe, made, work + 2 * count)) ||
        sb_plan_fission(code, recipe, made, work + 2 * count);
    if (!is_planned) {
        memset(work, 0, 2 * count * sizeof *work);
        *made = plain;
    }
    return SB_OK;
}
