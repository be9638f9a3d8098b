#include <stdlib.h>
#include <string.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

typedef struct inliner {
    graph g;
    const kernel_recipe *recipe;
    bool is_held;    /* the force is zero where a wall holds a coordinate */
    size_t width;    /* components in a vector */
    int *components; /* for each node of the method, `width` places in the graph; a scalar repeats its own */
    int *copies;     /* for each node of the force, its place in the graph */
    int *arguments;  /* a state, for the force */
} inliner;

/* Copies a term of the force into the graph, at the time in place `t` and in the state `arguments`. */
static void copy_force(inliner *in, force_term term, int t, int *results)
{
    sb_graph_insert(&in->g, &in->recipe->force->terms[term], in->arguments, t, in->copies, results);
}

static int *components_of(const inliner *in, int place)
{
    return in->components + (size_t)place * in->width;
}

static void expand_evaluation(inliner *in, const node *n, int *out)
{
    const state_shape shape = in->recipe->force->shape;
    memcpy(in->arguments, components_of(in, n->in[1]), (size_t)shape.positions * sizeof(int));
    memcpy(in->arguments + shape.positions, components_of(in, n->in[2]), in->width * sizeof(int));
    copy_force(in, n->op == OP_ACCELERATION ? TERM_ACCELERATION : TERM_UNDAMPED, *components_of(in, n->in[0]), out);
    for (int k = 0; in->is_held && k < shape.positions; k++)
        out[k] = sb_graph_add(&in->g,
                              (node){.op = OP_IF, .in = {sb_leaf(&in->g, OP_FREE, k), out[k], sb_constant(&in->g, 0)}});
}

static int expand_dot(inliner *in, const node *n)
{
    int sum = 0;
    for (size_t c = 0; c < in->width; c++) {
        const int product =
            sb_binary(&in->g, OP_MULTIPLY, components_of(in, n->in[0])[c], components_of(in, n->in[1])[c]);
        sum = c == 0 ? product : sb_binary(&in->g, OP_ADD, sum, product);
    }
    return sum;
}

/* One component of a node that is not an evaluation. Where a velocity has no position, x is 0. */
static int expand_component(inliner *in, node n, int c, const int *state, int t)
{
    const state_shape shape = in->recipe->force->shape;
    int result = t;
    if (n.op == OP_INPUT) {
        result = n.index == 0 && c >= shape.positions ? sb_constant(&in->g, 0)
                                                      : state[first_array_of(in->recipe->method, shape, n.index) + c];
    } else if (n.op == OP_POSITIONED) {
        result = sb_constant(&in->g, c < shape.positions);
    } else if (n.op == OP_DAMPING) {
        copy_force(in, TERM_DAMPING, *components_of(in, n.in[0]), &result);
    } else if (n.op == OP_DOT) {
        result = expand_dot(in, &n);
    } else if (n.op != OP_TIME) {
        for (int k = 0; k < arity_of(n.op); k++)
            n.in[k] = components_of(in, n.in[k])[c];
        result = sb_graph_add(&in->g, n);
    }
    return result;
}

/* Runs one of the method's programs on `state`, which holds a place for each array. */
static void expand_method(inliner *in, const program *code, int t, int *state)
{
    for (int i = 0; i < code->count; i++) {
        const node *n = &code->nodes[i];
        int *out = components_of(in, i);
        if (evaluates_force(n->op))
            expand_evaluation(in, n, out);
        for (int c = 0; !evaluates_force(n->op) && c < (int)in->width; c++)
            out[c] = c == 0 || n->is_vector ? expand_component(in, *n, c, state, t) : out[0];
    }
    for (int k = 0; k < code->result_count; k++) {
        const int first = first_array_of(in->recipe->method, in->recipe->force->shape, k);
        const int end = first_array_of(in->recipe->method, in->recipe->force->shape, k + 1);
        memcpy(state + first, components_of(in, code->results[k]), (size_t)(end - first) * sizeof(int));
    }
}

static sb_status inline_task(const kernel_recipe *recipe, kernel_task task, bool keeps_every_value, program *made)
{
    const sb_formula *force = recipe->force;
    const method_rule *method = task < TASK_START ? NULL : recipe->method;
    const program *code = !method ? NULL : task == TASK_START ? &method->start : &method->step;
    const size_t arrays =
        method ? (size_t)first_array_of(method, force->shape, 2 + method->carried) : state_size(force->shape);
    inliner in = {
        .g = {.folds = FOLD_EXACTLY, .varying_parameters = recipe->varying, .times_vary = task == TASK_HELD_STEP},
        .recipe = recipe,
        .is_held = task == TASK_HELD_STEP,
        .width = (size_t)force->shape.velocities};
    size_t force_nodes = 0;
    for (int term = 0; term < FORCE_TERMS; term++)
        force_nodes += (size_t)force->terms[term].count;
    int *state = calloc(2 * arrays + force_nodes + (code ? (size_t)code->count : 0) * in.width, sizeof *state);
    if (!state)
        return SB_NO_MEMORY;
    in.arguments = state + arrays;
    in.copies = in.arguments + arrays;
    in.components = in.copies + force_nodes;

    for (size_t i = 0; i < arrays; i++)
        state[i] = in.arguments[i] = sb_leaf(&in.g, OP_INPUT, (int)i);
    if (!method)
        copy_force(&in, (force_term)task, sb_leaf(&in.g, OP_TIME, 0), state);
    for (int step = 0; method && step < (task == TASK_STEP_PAIR ? 2 : 1); step++)
        expand_method(&in, code, sb_leaf(&in.g, OP_TIME, step), state);

    const sb_status status =
        keeps_every_value && code
            ? sb_graph_finish(&in.g, in.components, code->count * (int)in.width, made)
            : sb_graph_finish(&in.g, state, method ? (int)arrays : force->terms[task].result_count, made);
    sb_graph_free(&in.g);
    free(state);
    return status;
}

sb_status sb_inline_force(const kernel_recipe *recipe, kernel_task task, program *made)
{
    return inline_task(recipe, task, false, made);
}

sb_status sb_inline_every_value(const kernel_recipe *recipe, kernel_task task, program *made)
{
    return inline_task(recipe, task, true, made);
}

double sb_estimate_inlined_size(const kernel_recipe *recipe, kernel_task task)
{
    const program *code = task == TASK_START ? &recipe->method->start : &recipe->method->step;
    const program *terms = recipe->force->terms;
    return (double)code->count * recipe->force->shape.velocities +
           (double)count_nodes(code, OP_ACCELERATION) * terms[TERM_ACCELERATION].count +
           (double)count_nodes(code, OP_UNDAMPED) * terms[TERM_UNDAMPED].count;
}
