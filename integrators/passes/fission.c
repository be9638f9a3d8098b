/* Loop fission, for a long step with many roots, such as dop853's, or one that calls libm several times.
 *
 * Pipelined or interleaved, such a step has more values under way than a CPU has registers, and more instructions than
 * it keeps decoded. So each stage gets a short loop of its own, over a few registers of particles:
 *
 *     stage 0   A B C D                          The turns of a loop do not wait for each other, so B's arithmetic
 *     stage 1           A B C D                  runs during A's root.
 *     stage 2                   A B C D
 */
#include <stdlib.h>
#include <string.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/pipeline.h"

/* Registers of particles in each loop. Fewer leave the start of a loop unhidden, and more gain nothing. */
enum { FEWEST_COLUMNS = 2, MOST_COLUMNS = 6 };

typedef struct stage_ends {
    bool *is_end; /* for each node */
    int *ready;   /* the first stage in which another node may read it */
} stage_ends;

/* Whether a product or a quotient turns its operand k into a component of the force. Later stages want only those. */
static bool continues_end(const program *code, const node *n, stage_ends found, int k)
{
    const int end = n->in[k];
    const int other = n->in[1 - k];
    return (n->op == OP_MULTIPLY || n->op == OP_DIVIDE) && !n->is_fused && found.is_end[end] &&
           code->nodes[other].varies && found.ready[other] - found.is_end[other] < found.ready[end];
}

static bool is_root_or_call(const node *n)
{
    return is_root(n) || is_call(n);
}

/* A stage ends with roots or calls, and with what continues them. After the last of those it ends with divisions, which
 * cut up the long chain of an adaptive step's controller. Returns the number of stages. */
static int find_stage_ends(const program *code, stage_ends found)
{
    int last = code->count - 1;
    while (last > 0 && !is_root_or_call(&code->nodes[last]))
        last--;
    int stages = 1;
    for (int i = 0; i < code->count; i++) {
        const node *n = &code->nodes[i];
        for (int k = 0; k < arity_of(n->op); k++)
            found.ready[i] = larger_int(found.ready[i], found.ready[n->in[k]]);
        const bool continues = continues_end(code, n, found, 0) || continues_end(code, n, found, 1);
        const bool is_slow = is_root_or_call(n) || (n->op == OP_DIVIDE && n->varies && i > last);
        found.is_end[i] = continues || is_slow;
        found.ready[i] += is_slow && !continues;
        stages = larger_int(stages, found.ready[i] + 1);
    }
    return stages;
}

/* Every other node goes into the first stage that reads it, so that a sum is made at once and not kept in parts. */
static void place_nodes(const program *code, stage_ends found, pipeline *plan)
{
    for (int i = 0; i < code->count; i++)
        plan->stage[i] = found.is_end[i] ? found.ready[i] - 1 : plan->stages - 1;
    for (int i = 0; i < code->result_count; i++)
        plan->last_stage[code->results[i]] = plan->stages - 1;
    for (int i = code->count; i-- > 0;) {
        int read[3];
        for (int k = is_staged(&code->nodes[i]) ? values_read(code->nodes, &code->nodes[i], read) : 0; k-- > 0;) {
            plan->stage[read[k]] = plan->stage[read[k]] < plan->stage[i] ? plan->stage[read[k]] : plan->stage[i];
            plan->last_stage[read[k]] = larger_int(plan->last_stage[read[k]], plan->stage[i]);
        }
        plan->height += is_kept(plan, code, i);
    }
}

bool sb_plan_fission(const program *code, const kernel_recipe *recipe, pipeline *plan, int *work)
{
    const size_t count = (size_t)code->count;
    const size_t register_bytes = recipe->isa == SB_ISA_AVX2 ? AVX2_BYTES : AVX512_BYTES;
    memset(work, 0, 2 * count * sizeof *work);
    memset(plan->last_stage, 0, count * sizeof *work);
    const stage_ends found = {.ready = work, .is_end = (bool *)(work + count)};
    *plan = (pipeline){.stages = find_stage_ends(code, found),
                       .has_own_loops = true,
                       .stage = plan->stage,
                       .last_stage = plan->last_stage};
    place_nodes(code, found, plan);
    plan->columns = MOST_COLUMNS;
    while ((size_t)(plan->columns * plan->height) * register_bytes > RING_BYTES)
        plan->columns--;
    return plan->height > 0 && plan->columns >= FEWEST_COLUMNS;
}
