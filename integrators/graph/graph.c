#include "integrators/graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "integrators/graph/operations.h"

enum { FIRST_CAPACITY = 64, MOST_NODES = 1 << 26 };

/* So that 0 and -0 are different constants. */
static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

uint64_t sb_hash_node(const node *n)
{
    uint64_t hash = hash_with((uint64_t)n->op << 1 | n->is_vector, bits_of(n->value));
    hash = hash_with(hash, (uint64_t)n->index << 32 | (uint64_t)n->in[0]);
    return hash_with(hash, (uint64_t)n->in[1] << 32 | (uint64_t)n->in[2]);
}

static bool are_equal(const node *a, const node *b)
{
    return a->op == b->op && memcmp(a->in, b->in, sizeof a->in) == 0 && a->index == b->index &&
           bits_of(a->value) == bits_of(b->value) && a->is_vector == b->is_vector;
}

/* The table's entry for the node, or the empty one where it belongs. */
static int *entry_for(const graph *g, const node *wanted)
{
    const size_t mask = 2 * (size_t)g->capacity - 1;
    size_t i = (size_t)sb_hash_node(wanted) & mask;
    while (g->table[i] && !are_equal(&g->nodes[g->table[i] - 1], wanted))
        i = (i + 1) & mask;
    return &g->table[i];
}

static bool grow(graph *g)
{
    const size_t capacity = g->capacity ? 2 * (size_t)g->capacity : FIRST_CAPACITY;
    node *nodes = capacity <= MOST_NODES ? realloc(g->nodes, capacity * sizeof *nodes) : NULL;
    if (!nodes)
        return false;
    g->nodes = nodes;
    int *table = calloc(2 * capacity, sizeof *table);
    if (!table)
        return false;
    free(g->table);
    g->table = table;
    g->capacity = (int)capacity;
    if (g->count == 0)
        g->nodes[g->count++] = (node){.op = OP_CONSTANT};
    for (int i = 0; i < g->count; i++)
        *entry_for(g, &g->nodes[i]) = i + 1;
    return true;
}

static bool is_zero_or_one(double value)
{
    return value == 0 || fabs(value) == 1;
}

/* The place of a simpler node with the same value, or -1. */
static int fold(graph *g, const node *wanted)
{
    const node a = node_at(g, wanted->in[0]);
    const node b = node_at(g, wanted->in[1]);
    const node c = node_at(g, wanted->in[2]);
    if (a.op == OP_CONSTANT && b.op == OP_CONSTANT && c.op == OP_CONSTANT) {
        const double value = sb_compute(wanted->op, a.value, b.value, c.value);
        const bool exact = is_zero_or_one(a.value) && is_zero_or_one(b.value) && is_zero_or_one(value);
        if (g->folds == FOLD_IN_F64 ? isfinite(value) : exact)
            return sb_constant(g, value);
    }
    /* h is positive and finite, so h*0 is that zero. The engines' rules then cost nothing without damping. */
    if (wanted->op == OP_MULTIPLY && (is_constant(a, 1) || (a.op == OP_STEP && is_constant(b, 0))))
        return wanted->in[1];
    if (wanted->op == OP_MULTIPLY && a.op == OP_NEGATE && node_at(g, a.in[0]).op == OP_STEP && is_constant(b, 0))
        return sb_constant(g, -b.value);
    if ((wanted->op == OP_MULTIPLY || wanted->op == OP_DIVIDE) && is_constant(b, 1))
        return wanted->in[0];
    return -1;
}

static void derive_attributes(const graph *g, node *n)
{
    const int arity = arity_of(n->op);
    n->varies = n->op == OP_INPUT || n->op == OP_POSITIONED || n->op == OP_FREE || n->op == OP_DAMPING ||
                evaluates_force(n->op) || (n->op == OP_PARAMETER && (g->varying_parameters >> n->index & 1U)) ||
                ((n->op == OP_TIME || n->op == OP_STEP) && g->times_vary);
    n->is_vector = n->is_vector && arity == 0;
    n->is_fused = false;
    for (int i = 0; i < arity; i++) {
        n->varies |= node_at(g, n->in[i]).varies;
        n->is_vector |= node_at(g, n->in[i]).is_vector && n->op != OP_DOT;
    }
}

int sb_graph_add(graph *g, node wanted)
{
    const int folded = g->folds != FOLD_NOTHING && arity_of(wanted.op) > 0 ? fold(g, &wanted) : -1;
    if (folded >= 0)
        return folded;
    g->out_of_memory = g->out_of_memory || (g->count == g->capacity && !grow(g));
    if (g->out_of_memory)
        return 0;
    derive_attributes(g, &wanted);
    int *entry = entry_for(g, &wanted);
    if (!*entry) {
        g->nodes[g->count] = wanted;
        *entry = ++g->count;
    }
    return *entry - 1;
}

int sb_constant(graph *g, double value)
{
    return sb_graph_add(g, (node){.op = OP_CONSTANT, .value = value});
}

int sb_leaf(graph *g, opcode op, int index)
{
    return sb_graph_add(g, (node){.op = op, .index = index});
}

int sb_unary(graph *g, opcode op, int a)
{
    return sb_graph_add(g, (node){.op = op, .in = {a}});
}

int sb_binary(graph *g, opcode op, int a, int b)
{
    return sb_graph_add(g, (node){.op = op, .in = {a, b}});
}

void sb_graph_insert(graph *g, const program *code, const int *inputs, int t, int *work, int *results)
{
    for (int i = 0; i < code->count; i++) {
        node n = code->nodes[i];
        for (int k = 0; k < arity_of(n.op); k++)
            n.in[k] = work[n.in[k]];
        work[i] = n.op == OP_INPUT ? inputs[n.index] : n.op == OP_TIME ? t : sb_graph_add(g, n);
    }
    for (int i = 0; i < code->result_count; i++)
        results[i] = work[code->results[i]];
}

sb_status sb_rewrite(const program *code, graph g, rewrite_rule *rule, void *context, program *made)
{
    int *places = calloc((size_t)code->count + (size_t)code->result_count, sizeof *places);
    if (!places)
        return SB_NO_MEMORY;
    for (int i = 0; i < code->count; i++) {
        node n = code->nodes[i];
        for (int k = 0; k < arity_of(n.op); k++)
            n.in[k] = places[n.in[k]];
        const int replacement = rule(&g, n, context);
        places[i] = replacement >= 0 ? replacement : sb_graph_add(&g, n);
    }
    for (int i = 0; i < code->result_count; i++)
        places[code->count + i] = places[code->results[i]];
    const sb_status status = sb_graph_finish(&g, places + code->count, code->result_count, made);
    sb_graph_free(&g);
    free(places);
    return status;
}

void sb_graph_free(graph *g)
{
    free(g->nodes);
    free(g->table);
    *g = (graph){.folds = g->folds, .varying_parameters = g->varying_parameters, .times_vary = g->times_vary};
}
