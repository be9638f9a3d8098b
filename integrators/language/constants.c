#include "integrators/internal/constants.h"

#include <stdlib.h>

#include "integrators/graph/operations.h"
#include "integrators/language/expression.h"

/* Leaves the value of each of the graph's nodes in `values`. */
static void compute_nodes(const graph *g, const named_constant *names, size_t result, double *values)
{
    for (int i = 0; i < g->count; i++) {
        const node *n = &g->nodes[i];
        if (n->op == OP_CONSTANT)
            values[i] = n->value;
        else if (n->op == OP_INPUT)
            values[i] = names[n->index].values[names[n->index].varies ? result : 0];
        else
            values[i] = sb_compute(n->op, values[n->in[0]], values[n->in[1]], values[n->in[2]]);
    }
}

sb_status sb_compute_constants(const char *text, const named_constant *names, size_t name_count, double *results,
                               size_t count, sb_formula_error *error)
{
    graph g = {0};
    scope known = {.nodes = &g};
    for (size_t i = 0; i < name_count; i++)
        sb_bind(&known, span_of(names[i].name), sb_leaf(&g, OP_INPUT, (int)i));
    mistake found = {0};
    const int place = sb_parse(&known, span_of(text), &found);
    double *values = g.out_of_memory ? NULL : calloc((size_t)g.count + 1, sizeof *values);
    const sb_status status = !values ? SB_NO_MEMORY : found.message ? SB_INVALID : SB_OK;
    if (status == SB_INVALID)
        *error = (sb_formula_error){found.message, 0, (size_t)(found.word.start - text), found.word.length};
    for (size_t i = 0; i < count && status == SB_OK; i++) {
        compute_nodes(&g, names, i, values);
        results[i] = values[place];
    }
    free(values);
    sb_scope_free(&known);
    sb_graph_free(&g);
    return status;
}
