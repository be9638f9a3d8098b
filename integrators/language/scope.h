/* The names that a formula may use, each with the node that it stands for. */
#pragma once

#include "integrators/graph/graph.h"
#include "integrators/language/span.h"

/* Start from zero, and set `nodes`. It keeps the names' addresses, and notes a lack of memory in the graph. */
typedef struct scope {
    graph *nodes;
    bool has_vectors; /* and with them dot, f and b, as in a method */
    bool is_ours;     /* the library's own text, which may use every operation, on vectors too */
    struct binding *table;
    size_t count, capacity;
} scope;

/* Replaces what the name stood for. */
void sb_bind(scope *names, span name, int place);

/* -1 if the name stands for nothing. */
int sb_look_up(const scope *names, span name);

void sb_scope_free(scope *names);
