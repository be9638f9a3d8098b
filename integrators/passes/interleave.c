#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

sb_status sb_interleave(const kernel_recipe *recipe, program *code)
{
    const size_t copies = (size_t)recipe->interleave;
    const size_t count = (size_t)code->count;
    int *places = calloc(copies * (count + (size_t)code->result_count), sizeof *places);
    if (!places)
        return SB_NO_MEMORY;
    graph g = {.varying_parameters = recipe->varying};
    for (size_t i = 0; i < count; i++) {
        for (size_t copy = 0; copy < copies; copy++) {
            node n = code->nodes[i];
            for (int k = 0; k < arity_of(n.op); k++)
                n.in[k] = places[copy * count + (size_t)n.in[k]];
            n.value = n.varies && arity_of(n.op) == 0 ? (double)copy : n.value;
            places[copy * count + i] = sb_graph_add(&g, n);
        }
    }
    int *const results = places + copies * count;
    int result_count = 0;
    for (size_t copy = 0; copy < copies; copy++)
        for (int i = 0; i < code->result_count; i++)
            results[result_count++] = places[copy * count + (size_t)code->results[i]];

    program made;
    const sb_status status = sb_graph_finish(&g, results, result_count, &made);
    if (status == SB_OK) {
        sb_program_free(code);
        *code = made;
    }
    sb_graph_free(&g);
    free(places);
    return status;
}
