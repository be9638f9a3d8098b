#include "integrators/language/condition_text.h"

#include <stdlib.h>

#include "integrators/language/expression.h"

static const char ONE_COMPARISON[] = "a condition is one comparison with <, <=, > or >=, such as y < 0";

sb_status sb_read_condition(const scope *names, state_shape shape, span text, condition **made, mistake *found)
{
    *made = NULL;
    graph *g = names->nodes;
    const node comparison = node_at(g, sb_parse(names, text, found));
    if (found->message && found->word.length > 0 && strchr("=&|!", *found->word.start))
        found->message = ONE_COMPARISON;
    if (comparison.op != OP_LESS && comparison.op != OP_AT_MOST)
        report(found, ONE_COMPARISON, (span){text.start, 0});
    if (found->message)
        return g->out_of_memory ? SB_NO_MEMORY : SB_INVALID;

    const int gap = sb_binary(g, OP_SUBTRACT, comparison.in[0], comparison.in[1]);
    condition *when = calloc(1, sizeof *when);
    if (!when || sb_graph_finish(g, &gap, 1, &when->gap) != SB_OK) {
        sb_condition_destroy(when);
        return SB_NO_MEMORY;
    }
    when->shape = shape;
    when->inclusive = comparison.op == OP_AT_MOST;
    for (const node *n = when->gap.nodes; n < when->gap.nodes + when->gap.count; n++)
        when->parameters_used |= n->op == OP_PARAMETER ? 1U << n->index : 0;
    *made = when;
    return SB_OK;
}

void sb_condition_destroy(condition *when)
{
    if (when)
        sb_program_free(&when->gap);
    free(when);
}
