/* The explicit methods are compiled here with a language that records a graph of their operations. */
#include "bench/operations.h"

#include "integrators/arrays.h"

enum { MAX_NODES = 256, NONE = 0 };

typedef enum node_kind { NODE_SHARED, NODE_INPUT, NODE_ADD, NODE_SCALE, NODE_FORCE } node_kind;

/* An operation on 3-vectors. Node 0 stands for anything that is the same for every particle. */
typedef struct graph_node {
    node_kind kind;
    int a, b;
    double factor;
} graph_node;

typedef struct graph {
    sb_force_kind force;
    graph_node nodes[MAX_NODES];
    int count;
} graph;

typedef struct vec {
    graph *in;
    int node;
} vec;

typedef graph *field;

#include "integrators/methods/language.h"

static vec record(graph *in, graph_node wanted)
{
    if (wanted.kind != NODE_INPUT && wanted.a == NONE && wanted.b == NONE)
        return (vec){in, NONE};
    for (int i = 1; i < in->count; i++) {
        const graph_node *old = &in->nodes[i];
        if (old->kind == wanted.kind && old->a == wanted.a && old->b == wanted.b && old->factor == wanted.factor)
            return (vec){in, i};
    }
    if (in->count < MAX_NODES)
        in->nodes[in->count++] = wanted;
    return (vec){in, in->count - 1};
}

INLINE vec add(vec a, vec b)
{
    return record(a.in, (graph_node){NODE_ADD, a.node, b.node, 0});
}

INLINE vec scaled(real s, vec a)
{
    return record(a.in, (graph_node){NODE_SCALE, a.node, NONE, s});
}

INLINE vec add_scaled(vec a, real s, vec b)
{
    return add(a, scaled(s, b));
}

static bool is_linearly_damped(field f)
{
    return f->force == SB_FORCE_LINEAR_DRAG || f->force == SB_FORCE_SPRING;
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    const bool built_in = f->force < SB_FORCE_FORMULA;
    const bool reads_x = f->force == SB_FORCE_SPRING || f->force == SB_FORCE_CENTRAL || !built_in;
    const bool reads_v = f->force == SB_FORCE_QUADRATIC_DRAG || !built_in;
    return record(f, (graph_node){NODE_FORCE, reads_x ? x.node : NONE, reads_v ? v.node : NONE, t});
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    const vec undamped = undamped_accel(f, t, x, v);
    return is_linearly_damped(f) ? add_scaled(undamped, -1, v) : undamped;
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)t;
    return is_linearly_damped(f) ? scaled(rule(h), v) : v;
}

#include "explicit_methods.h"

/* Read off the files in integrators/forces, without the term -c v. */
static operations count_undamped(sb_force_kind force, instruction_set machine)
{
    operations count = {0};
    if (force == SB_FORCE_SPRING)
        count = (operations){.adds = machine.fuses ? 0 : 1, .multiplies = 3};
    if (force == SB_FORCE_QUADRATIC_DRAG)
        count = (operations){.adds = machine.fuses ? 3 : 8, .multiplies = 7, .roots = 1};
    if (force == SB_FORCE_CENTRAL)
        count = (operations){.adds = machine.fuses ? 0 : 2, .multiplies = 8, .roots = 1, .divisions = 1};
    if (count.roots > 0 && machine.estimate_terms > 0) /* the estimate, its residual (two), and the series */
        count = (operations){.adds = count.adds, .multiplies = count.multiplies + 4 + machine.estimate_terms};
    return count;
}

operations count_force(sb_force_kind force, instruction_set machine)
{
    operations count = count_undamped(force, machine);
    if (force == SB_FORCE_LINEAR_DRAG || force == SB_FORCE_SPRING) {
        count.multiplies += 3;
        count.adds += machine.fuses ? 0 : 3;
    }
    return count;
}

/* Nodes come after their operands, so one pass backward finds all that the results need. */
static operations count_needed(const graph *step, phase results, instruction_set machine)
{
    const operations force = count_undamped(step->force, machine);
    bool needed[MAX_NODES] = {false};
    needed[results.x.node] = needed[results.v.node] = needed[results.a.node] = true;
    operations total = {0};
    for (int i = step->count - 1; i > 0; i--) {
        const graph_node *n = &step->nodes[i];
        if (!needed[i])
            continue;
        needed[n->a] = needed[n->b] = true;
        const bool fused =
            machine.fuses && (step->nodes[n->a].kind == NODE_SCALE || step->nodes[n->b].kind == NODE_SCALE);
        total.adds += n->kind == NODE_ADD && !fused ? 3 : 0;
        total.multiplies += n->kind == NODE_SCALE ? 3 : 0;
        if (n->kind == NODE_FORCE)
            total = (operations){total.adds + force.adds, total.multiplies + force.multiplies,
                                 total.roots + force.roots, total.divisions + force.divisions};
    }
    return total;
}

#define COUNT_IF_NAMED(method_name)                                                        \
    if (strcmp(method->name, method_name##_method.name) == 0) {                            \
        *total = count_needed(&step, method_name##_step(start, 0, any_h, &step), machine); \
        return true;                                                                       \
    }

bool count_step(const sb_method *method, sb_force_kind force, instruction_set machine, operations *total)
{
    const double any_h = 0.37;
    graph step = {.force = force, .count = 1};
    const phase start = {record(&step, (graph_node){.kind = NODE_INPUT, .factor = 1}),
                         record(&step, (graph_node){.kind = NODE_INPUT, .factor = 2}),
                         record(&step, (graph_node){.kind = NODE_INPUT, .factor = 3})};
    EXPLICIT_METHODS(COUNT_IF_NAMED)
    return false;
}
