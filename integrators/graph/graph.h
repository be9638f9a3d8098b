/* Builds programs. A graph holds each distinct operation once, so a repeated term is computed once. */
#pragma once

#include "integrators/internal/program.h"

typedef enum folding {
    FOLD_NOTHING,
    FOLD_EXACTLY, /* only what changes no bit in either precision, such as 1*v and exp(0) */
    FOLD_IN_F64   /* all arithmetic on constants, so that a coefficient such as 1/2 - 2*theta is rounded once */
} folding;

/* Start from zero, and set the first three. Once memory has run out, every node is the constant 0, so that a caller
 * need only look at the status of sb_graph_finish. */
typedef struct graph {
    folding folds;
    uint32_t varying_parameters; /* a bit for each */
    bool times_vary;             /* each particle has its own t and h */

    node *nodes;
    int *table; /* a hash table of 2 * capacity places in `nodes`, each plus one */
    int count, capacity;
    bool out_of_memory;
} graph;

/* These return the node's place. `wanted` needs its op, its operands, and for a leaf its index, value and is_vector. */
int sb_graph_add(graph *g, node wanted);
int sb_constant(graph *g, double value);
int sb_leaf(graph *g, opcode op, int index);
int sb_unary(graph *g, opcode op, int a);
int sb_binary(graph *g, opcode op, int a, int b);

/* Copies a program of scalars into the graph. `inputs` and `t` are the places of its inputs and its time, and `results`
 * gets those of its results. `work` has room for a place for each of its nodes. */
void sb_graph_insert(graph *g, const program *code, const int *inputs, int t, int *work, int *results);

/* A copy, because adding a node may move the rest. */
static inline node node_at(const graph *g, int place)
{
    return place < g->count ? g->nodes[place] : (node){0};
}

static inline bool is_constant(node n, double value)
{
    return n.op == OP_CONSTANT && n.value == value;
}

/* Makes a program of what the results need. The graph stays as it is. Returns SB_NO_MEMORY. */
sb_status sb_graph_finish(const graph *g, const int *results, int result_count, program *made);

/* Returns the place of what is to stand for `n`, whose operands are in the graph already, or -1 to keep it. */
typedef int rewrite_rule(graph *g, node n, void *context);

/* Copies a program, node by node, through a rule and the empty graph `g`. Returns SB_NO_MEMORY. */
sb_status sb_rewrite(const program *code, graph g, rewrite_rule *rule, void *context, program *made);

void sb_graph_free(graph *g);

/* Accepts an empty program, and leaves one. */
void sb_program_free(program *code);

/* Mixes a word into a hash. */
static inline uint64_t hash_with(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t sb_hash_node(const node *n);
