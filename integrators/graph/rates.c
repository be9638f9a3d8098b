#include "integrators/graph/rates.h"

#include <stdlib.h>

/* Place 0 of every graph is the constant 0. A term with that rate is left out, so that 0 times infinity cannot arise.
 */
static int times(graph *g, int rate, int factor)
{
    return rate ? sb_binary(g, OP_MULTIPLY, rate, factor) : 0;
}

static int over(graph *g, int rate, int divisor)
{
    return rate ? sb_binary(g, OP_DIVIDE, rate, divisor) : 0;
}

static int plus(graph *g, int a, int b)
{
    return a && b ? sb_binary(g, OP_ADD, a, b) : a + b;
}

static int minus(graph *g, int a, int b)
{
    return b ? plus(g, a, sb_unary(g, OP_NEGATE, b)) : a;
}

static int square(graph *g, int a)
{
    return sb_binary(g, OP_MULTIPLY, a, a);
}

static int choose(graph *g, int condition, int a, int b)
{
    return a || b ? sb_graph_add(g, (node){.op = OP_IF, .in = {condition, a, b}}) : 0;
}

/* `rates` are those of the nodes before `self`. */
static int rate_of(graph *g, int self, const int *rates)
{
    const node n = node_at(g, self);
    const int a = n.in[0], b = n.in[1], da = rates[a], db = rates[b];
    const int one = sb_constant(g, 1);
    if (!da && !db && !rates[n.in[2]])
        return n.op == OP_TIME ? one : 0;
    switch (n.op) {
    case OP_NEGATE: return minus(g, 0, da);
    case OP_ADD: return plus(g, da, db);
    case OP_SUBTRACT:
    case OP_TIME_GAP: return minus(g, da, db);
    case OP_MULTIPLY: return plus(g, times(g, da, b), times(g, db, a));
    case OP_DIVIDE: return over(g, minus(g, da, times(g, db, self)), b);
    case OP_SQRT: return over(g, da, plus(g, self, self));
    case OP_ABS: return choose(g, sb_binary(g, OP_LESS, a, 0), minus(g, 0, da), da);
    case OP_MIN: return choose(g, sb_binary(g, OP_AT_MOST, a, b), da, db);
    case OP_MAX: return choose(g, sb_binary(g, OP_AT_MOST, a, b), db, da);
    case OP_IF: return choose(g, a, db, rates[n.in[2]]);
    case OP_SIN: return times(g, da, sb_unary(g, OP_COS, a));
    case OP_COS: return minus(g, 0, times(g, da, sb_unary(g, OP_SIN, a)));
    case OP_TAN: return times(g, da, plus(g, one, square(g, self)));
    case OP_ASIN: return over(g, da, sb_unary(g, OP_COS, self));
    case OP_ACOS: return minus(g, 0, over(g, da, sb_unary(g, OP_SIN, self)));
    case OP_ATAN: return over(g, da, plus(g, one, square(g, a)));
    case OP_SINH: return times(g, da, sb_unary(g, OP_COSH, a));
    case OP_COSH: return times(g, da, sb_unary(g, OP_SINH, a));
    case OP_TANH: return over(g, da, square(g, sb_unary(g, OP_COSH, a)));
    case OP_EXP: return times(g, da, self);
    case OP_LOG: return over(g, da, a);
    case OP_POW:
        return plus(g, times(g, times(g, da, b), sb_binary(g, OP_POW, a, minus(g, b, one))),
                    times(g, times(g, db, self), sb_unary(g, OP_LOG, a)));
    case OP_ATAN2: return over(g, minus(g, times(g, da, b), times(g, db, a)), plus(g, square(g, a), square(g, b)));
    case OP_HYPOT: return over(g, plus(g, times(g, da, a), times(g, db, b)), self);
    default: return 0;
    }
}

void sb_differentiate_in_time(graph *g, int *places, size_t count)
{
    const int nodes = g->count;
    int *rates = g->out_of_memory ? NULL : calloc((size_t)nodes + 1, sizeof *rates);
    g->out_of_memory = !rates;
    for (int i = 1; rates && i < nodes; i++)
        rates[i] = rate_of(g, i, rates);
    for (size_t i = 0; rates && i < count; i++)
        places[i] = rates[places[i]];
    free(rates);
}
