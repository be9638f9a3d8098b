/* Forward mode: for each input in turn, the chain rule is taken through the nodes in their order. */
#include "integrators/passes/jacobian.h"

#include <stdlib.h>
#include <string.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"

/* A derivative that is always zero has no node. */
enum { ZERO = -1, MOST_NODES = 1 << 21 };

static int times(graph *g, int a, int b)
{
    return sb_binary(g, OP_MULTIPLY, a, b);
}

static int over(graph *g, int a, int b)
{
    return sb_binary(g, OP_DIVIDE, a, b);
}

/* 1 + a^2, or 1 - a^2. */
static int one_and_square(graph *g, opcode sum, int a)
{
    return sb_binary(g, sum, sb_constant(g, 1), times(g, a, a));
}

/* The derivative of node `self` by its operand k. Steps, such as a sign's, count as flat. */
static int partial(graph *g, int self, node n, int k)
{
    const int a = n.in[0];
    const int b = n.in[1];
    const int one = sb_constant(g, 1);
    switch (n.op) {
    case OP_ADD: return one;
    case OP_NEGATE: return sb_constant(g, -1);
    case OP_SUBTRACT:
    case OP_TIME_GAP: return sb_constant(g, k == 0 ? 1 : -1);
    case OP_MULTIPLY: return n.in[1 - k];
    case OP_DIVIDE: return k == 0 ? over(g, one, b) : sb_unary(g, OP_NEGATE, over(g, self, b));
    case OP_SQRT: return over(g, sb_constant(g, 0.5), self);
    case OP_ABS: return sb_unary(g, OP_SIGN, a);
    case OP_MIN: return k == 0 ? sb_binary(g, OP_LESS, a, b) : sb_binary(g, OP_AT_MOST, b, a);
    case OP_MAX: return k == 0 ? sb_binary(g, OP_LESS, b, a) : sb_binary(g, OP_AT_MOST, a, b);
    case OP_SIN: return sb_unary(g, OP_COS, a);
    case OP_COS: return sb_unary(g, OP_NEGATE, sb_unary(g, OP_SIN, a));
    case OP_TAN: return one_and_square(g, OP_ADD, self);
    case OP_ASIN:
    case OP_ACOS:
        return over(g, sb_constant(g, n.op == OP_ASIN ? 1 : -1),
                    sb_unary(g, OP_SQRT, one_and_square(g, OP_SUBTRACT, a)));
    case OP_ATAN: return over(g, one, one_and_square(g, OP_ADD, a));
    case OP_SINH: return sb_unary(g, OP_COSH, a);
    case OP_COSH: return sb_unary(g, OP_SINH, a);
    case OP_TANH: return one_and_square(g, OP_SUBTRACT, self);
    case OP_EXP: return self;
    case OP_LOG: return over(g, one, a);
    case OP_POW:
        return k == 0 ? times(g, b, sb_binary(g, OP_POW, a, sb_binary(g, OP_SUBTRACT, b, one)))
                      : times(g, self, sb_unary(g, OP_LOG, a));
    case OP_ATAN2:
        return over(g, k == 0 ? b : sb_unary(g, OP_NEGATE, a), sb_binary(g, OP_ADD, times(g, a, a), times(g, b, b)));
    case OP_HYPOT: return over(g, n.in[k], self);
    default: return ZERO;
    }
}

/* `slopes` holds the derivatives of the operands. An `if` chooses, since the branch that it does not take may be NaN.
 */
static int derivative(graph *g, int self, node n, const int slopes[3])
{
    if (n.op == OP_IF) {
        const int zero = sb_constant(g, 0);
        const node choice = {
            .op = OP_IF, .in = {n.in[0], slopes[1] == ZERO ? zero : slopes[1], slopes[2] == ZERO ? zero : slopes[2]}};
        return slopes[1] == ZERO && slopes[2] == ZERO ? ZERO : sb_graph_add(g, choice);
    }
    int sum = ZERO;
    for (int k = 0; k < arity_of(n.op); k++) {
        const int factor = slopes[k] == ZERO ? ZERO : partial(g, self, n, k);
        if (factor != ZERO)
            sum = sum == ZERO ? times(g, factor, slopes[k]) : sb_binary(g, OP_ADD, sum, times(g, factor, slopes[k]));
    }
    return sum;
}

typedef struct entry_list {
    int *places, *rows, *columns;
    int count;
} entry_list;

static void add_column(graph *g, const program *code, const int *places, int *slopes, int column, entry_list *list)
{
    for (int i = 0; i < code->count; i++) {
        node n = code->nodes[i];
        int operands[3] = {ZERO, ZERO, ZERO};
        bool depends = false;
        for (int k = 0; k < arity_of(n.op); k++) {
            depends |= (operands[k] = slopes[n.in[k]]) != ZERO;
            n.in[k] = places[n.in[k]];
        }
        slopes[i] = n.op == OP_INPUT && n.index == column ? sb_constant(g, 1)
                    : depends                             ? derivative(g, places[i], n, operands)
                                                          : ZERO;
    }
    for (int row = 0; row < code->result_count; row++) {
        if (slopes[code->results[row]] == ZERO)
            continue;
        list->places[list->count] = slopes[code->results[row]];
        list->rows[list->count] = row;
        list->columns[list->count++] = column;
    }
}

sb_status sb_differentiate(const sb_formula *force, jacobian *made)
{
    const program *code = &force->terms[TERM_ACCELERATION];
    const size_t most = state_size(force->shape) * (size_t)force->shape.velocities;
    *made = (jacobian){.rows = calloc(2 * most, sizeof(int))};
    int *places = calloc(2 * (size_t)code->count + most, sizeof *places);
    graph g = {.folds = FOLD_EXACTLY, .out_of_memory = !places || !made->rows};
    sb_status status = SB_NO_MEMORY;
    if (!g.out_of_memory) {
        made->columns = made->rows + most;
        entry_list list = {places + 2 * (size_t)code->count, made->rows, made->columns, 0};
        for (int i = 0; i < code->count; i++) {
            node n = code->nodes[i];
            for (int k = 0; k < arity_of(n.op); k++)
                n.in[k] = places[n.in[k]];
            places[i] = sb_graph_add(&g, n);
        }
        for (int column = 0; column < (int)state_size(force->shape) && g.count <= MOST_NODES; column++)
            add_column(&g, code, places, places + code->count, column, &list);
        status = g.count > MOST_NODES ? SB_UNSUPPORTED
                 : list.count == 0    ? SB_OK
                                      : sb_graph_finish(&g, list.places, list.count, &made->code);
    }
    sb_graph_free(&g);
    free(places);
    return status;
}

void sb_jacobian_free(jacobian *made)
{
    sb_program_free(&made->code);
    free(made->rows);
    *made = (jacobian){0};
}
