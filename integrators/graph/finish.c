/* Turns a graph into a program: drops what the results do not need, fuses products into sums, and assigns slots. */
#include <limits.h>
#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"

/* Sets `places[i]` to node i's place in the program plus one, or to 0 if it is dropped. Returns how many remain.
 * A node comes after its operands, so one pass backward finds them all. */
static int number_needed(const graph *g, const int *results, int result_count, int *places)
{
    for (int i = 0; i < result_count; i++)
        places[results[i]] = 1;
    for (int i = g->count; i-- > 0;)
        for (int k = 0; places[i] && k < arity_of(g->nodes[i].op); k++)
            places[g->nodes[i].in[k]] = 1;
    int count = 0;
    for (int i = 0; i < g->count; i++)
        places[i] = places[i] ? ++count : 0;
    return count;
}

/* A sum can take in one product. Of two it takes the second, so that a + b*c + d*e is a chain of them. */
static void fuse_products(node *nodes, const program *code)
{
    for (int i = 0; i < code->count; i++)
        nodes[i].is_fused = nodes[i].op == OP_MULTIPLY && nodes[i].varies;
    for (int i = 0; i < code->result_count; i++)
        nodes[code->results[i]].is_fused = false;
    for (int i = 0; i < code->count; i++)
        for (int k = 0; !is_sum(nodes[i].op) && k < arity_of(nodes[i].op); k++)
            nodes[nodes[i].in[k]].is_fused = false;
    for (int i = 0; i < code->count; i++)
        if (is_sum(nodes[i].op) && nodes[nodes[i].in[1]].is_fused)
            nodes[nodes[i].in[0]].is_fused = false;
}

/* A slot is used again once its value has been read for the last time, so the interpreter's memory stays in the cache.
 * `work` has room for 3 * count. */
static void assign_slots(node *nodes, program *code, int *work)
{
    int *const last_reader = work;
    int *const spare[] = {work + code->count, work + 2 * (size_t)code->count};
    int *const total[] = {&code->scalar_slots, &code->vector_slots};
    int spare_count[] = {0, 0};
    int read[3];
    for (int i = 0; i < code->count; i++)
        for (int k = values_read(nodes, &nodes[i], read); k-- > 0;)
            last_reader[read[k]] = i;
    for (int i = 0; i < code->result_count; i++)
        last_reader[code->results[i]] = INT_MAX;

    for (int i = 0; i < code->count; i++) {
        const bool kind = nodes[i].is_vector;
        nodes[i].slot = nodes[i].is_fused ? 0 : spare_count[kind] ? spare[kind][--spare_count[kind]] : (*total[kind])++;
        for (int k = values_read(nodes, &nodes[i], read); k-- > 0;) {
            const node *operand = &nodes[read[k]];
            if (last_reader[read[k]] == i)
                spare[operand->is_vector][spare_count[operand->is_vector]++] = operand->slot;
            last_reader[read[k]] = last_reader[read[k]] == i ? -1 : last_reader[read[k]];
        }
    }
}

static uint64_t hash_of(const program *code)
{
    uint64_t hash = 0;
    for (int i = 0; i < code->count; i++)
        hash = hash_with(hash, sb_hash_node(&code->nodes[i]));
    for (int i = 0; i < code->result_count; i++)
        hash = hash_with(hash, (uint64_t)code->results[i]);
    return hash;
}

sb_status sb_graph_finish(const graph *g, const int *results, int result_count, program *made)
{
    *made = (program){0};
    int *places = g->out_of_memory || g->count == 0 ? NULL : calloc(3 * (size_t)g->count, sizeof *places);
    const int count = places ? number_needed(g, results, result_count, places) : 0;
    node *nodes = places ? calloc(1, (size_t)count * sizeof(node) + (size_t)result_count * sizeof(int)) : NULL;
    if (!nodes) {
        free(places);
        return SB_NO_MEMORY;
    }

    int *const new_results = (int *)(nodes + count);
    for (int i = 0; i < result_count; i++)
        new_results[i] = places[results[i]] - 1;
    for (int i = 0; i < g->count; i++) {
        if (!places[i])
            continue;
        node *copy = &nodes[places[i] - 1];
        *copy = g->nodes[i];
        for (int k = 0; k < arity_of(copy->op); k++)
            copy->in[k] = places[copy->in[k]] - 1;
    }
    *made = (program){.nodes = nodes, .results = new_results, .count = count, .result_count = result_count};
    fuse_products(nodes, made);
    assign_slots(nodes, made, places);
    made->hash = hash_of(made);
    free(places);
    return SB_OK;
}

void sb_program_free(program *code)
{
    free((void *)code->nodes);
    *code = (program){0};
}
