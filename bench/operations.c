/* The explicit methods are compiled here with a language that records a graph of their operations. */
#include "bench/operations.h"

#include "integrators/arrays.h"
#include "integrators/kernels/kernels.h"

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
    bool fuses;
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

/* Whether v is a + s b, and fast math may distribute the force's first operation over that sum. */
static bool is_open_sum(vec v)
{
    const graph_node *n = &v.in->nodes[v.node];
    return v.in->fuses && n->kind == NODE_ADD && v.in->nodes[n->b].kind == NODE_SCALE;
}

/* v - w, as pieces.h forms it. */
static vec through_air(vec v)
{
    const graph_node n = v.in->nodes[v.node];
    const vec wind = {v.in, NONE};
    if (is_open_sum(v) && v.in->nodes[n.a].kind == NODE_INPUT)
        return add(add((vec){v.in, n.a}, wind), (vec){v.in, n.b});
    return add(v, wind);
}

/* The whole of linear drag, as registers.h forms it. */
static vec drag_at(vec v)
{
    const double any_c = 0.61;
    if (!is_open_sum(v))
        return add_scaled((vec){v.in, NONE}, -any_c, v);
    const graph_node sum = v.in->nodes[v.node];
    const graph_node term = v.in->nodes[sum.b];
    return add_scaled(drag_at((vec){v.in, sum.a}), -any_c * term.factor, (vec){v.in, term.a});
}

INLINE vec undamped_accel(field f, real t, vec x, vec v)
{
    if (f->force == SB_FORCE_QUADRATIC_DRAG)
        v = through_air(v);
    const bool built_in = f->force < SB_FORCE_FORMULA;
    const bool reads_x = f->force == SB_FORCE_SPRING || f->force == SB_FORCE_CENTRAL || !built_in;
    const bool reads_v = f->force == SB_FORCE_QUADRATIC_DRAG || !built_in;
    return record(f, (graph_node){NODE_FORCE, reads_x ? x.node : NONE, reads_v ? v.node : NONE, t});
}

INLINE vec accel(field f, real t, vec x, vec v)
{
    if (f->force == SB_FORCE_LINEAR_DRAG)
        return drag_at(v);
    const vec undamped = undamped_accel(f, t, x, v);
    return is_linearly_damped(f) ? add_scaled(undamped, -1, v) : undamped;
}

INLINE vec damped(field f, real t, real h, damping_rule *rule, vec v)
{
    (void)t;
    return is_linearly_damped(f) ? scaled(rule(h), v) : v;
}

#include "explicit_methods.h"

/* Read off the files in integrators/forces, without the term -c v or the subtraction of the wind. */
static operations count_undamped(sb_force_kind force, instruction_set machine)
{
    operations count = {0};
    if (force == SB_FORCE_SPRING)
        count = (operations){.adds = machine.fuses ? 0 : 1, .multiplies = 3};
    if (force == SB_FORCE_QUADRATIC_DRAG)
        count = (operations){.adds = machine.fuses ? 0 : 5, .multiplies = 7, .roots = 1};
    if (force == SB_FORCE_CENTRAL)
        count = (operations){.adds = machine.fuses ? 0 : 2, .multiplies = 8, .roots = 1, .divisions = 1};
    return count;
}

/* An estimate takes an operation, its residual two, and the series one for each term. A plain root takes one more. */
static operations with_estimates(operations count, sb_force_kind force, instruction_set machine)
{
    const int evaluations = machine.estimate_terms > 0 ? (int)count.roots : 0;
    const bool divides = count.divisions > 0;
    for (int i = 0; i < evaluations; i++) {
        if (root_is_estimated(force, i)) {
            count.roots--;
            count.divisions -= divides;
            count.multiplies += 3 + machine.estimate_terms + !divides;
        }
    }
    return count;
}

operations count_force(sb_force_kind force, instruction_set machine)
{
    operations count = count_undamped(force, machine);
    if (force == SB_FORCE_LINEAR_DRAG || force == SB_FORCE_SPRING) {
        count.multiplies += 3;
        count.adds += machine.fuses ? 0 : 3;
    }
    if (force == SB_FORCE_QUADRATIC_DRAG)
        count.adds += 3;
    return with_estimates(count, force, machine);
}

/* An addition that follows can be fused with it. The central force's last operation is its strength times x. */
static bool ends_in_product(const graph *step, int node)
{
    const node_kind kind = step->nodes[node].kind;
    return kind == NODE_SCALE || (kind == NODE_FORCE && step->force == SB_FORCE_CENTRAL);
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
        const bool fused = machine.fuses && (ends_in_product(step, n->a) || ends_in_product(step, n->b));
        total.adds += n->kind == NODE_ADD && !fused ? 3 : 0;
        total.multiplies += n->kind == NODE_SCALE ? 3 : 0;
        if (n->kind == NODE_FORCE)
            total = (operations){total.adds + force.adds, total.multiplies + force.multiplies,
                                 total.roots + force.roots, total.divisions + force.divisions};
    }
    return with_estimates(total, step->force, machine);
}

#define COUNT_IF_NAMED(method_name)                                                        \
    if (strcmp(method->name, method_name##_method.name) == 0) {                            \
        *total = count_needed(&step, method_name##_step(start, 0, any_h, &step), machine); \
        return true;                                                                       \
    }

bool count_step(const sb_method *method, sb_force_kind force, instruction_set machine, operations *total)
{
    const double any_h = 0.37;
    graph step = {.force = force, .fuses = machine.fuses, .count = 1};
    const phase start = {record(&step, (graph_node){.kind = NODE_INPUT, .factor = 1}),
                         record(&step, (graph_node){.kind = NODE_INPUT, .factor = 2}),
                         record(&step, (graph_node){.kind = NODE_INPUT, .factor = 3})};
    EXPLICIT_METHODS(COUNT_IF_NAMED)
    return false;
}
