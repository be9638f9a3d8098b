#include "integrators/language/force_text.h"

#include <stdlib.h>

#include "integrators/graph/operations.h"
#include "integrators/language/condition_text.h"
#include "integrators/language/expression.h"
#include "integrators/language/ini.h"

static const state_shape PARTICLE = {3, 3};

static int length_of_inputs(graph *g, int first)
{
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        const int input = sb_leaf(g, OP_INPUT, first + i);
        const int square = sb_binary(g, OP_MULTIPLY, input, input);
        sum = i == 0 ? square : sb_binary(g, OP_ADD, sum, square);
    }
    return sb_unary(g, OP_SQRT, sum);
}

/* These names win over a parameter's. */
static void bind_state(scope *names)
{
    static const char *const state[] = {"x", "y", "z", "vx", "vy", "vz"};
    graph *g = names->nodes;
    for (int i = 0; i < 6; i++)
        sb_bind(names, span_of(state[i]), sb_leaf(g, OP_INPUT, i));
    sb_bind(names, span_of("t"), sb_leaf(g, OP_TIME, 0));
    sb_bind(names, span_of("r"), length_of_inputs(g, 0));
    sb_bind(names, span_of("speed"), length_of_inputs(g, 3));
    sb_bind(names, span_of("pi"), sb_constant(g, 3.14159265358979323846));
}

/* Sets `jumps` if the term may jump as the particle moves. `if(mode < 1, a, b)` does not, since it compares constants.
 * A sign always counts. */
static sb_status find_jumps(const program *term, bool *jumps)
{
    bool *moves = calloc((size_t)term->count + 1, sizeof *moves); /* depends on the time or the state */
    if (!moves)
        return SB_NO_MEMORY;
    for (int i = 0; i < term->count; i++) {
        const node *n = &term->nodes[i];
        moves[i] = n->op == OP_INPUT || n->op == OP_TIME;
        for (int k = 0; k < arity_of(n->op); k++)
            moves[i] |= moves[n->in[k]];
        const bool has_steps = n->op == OP_LESS || n->op == OP_AT_MOST || n->op == OP_FLOOR;
        *jumps |= n->op == OP_SIGN || (has_steps && moves[i]) || (n->op == OP_IF && moves[n->in[0]]);
    }
    free(moves);
    return SB_OK;
}

static sb_status describe(sb_formula *formula)
{
    formula->hash = hash_with((uint64_t)formula->shape.positions, (uint64_t)formula->shape.velocities);
    for (const program *term = formula->terms; term < formula->terms + FORCE_TERMS; term++) {
        formula->hash = hash_with(formula->hash, term->hash);
        for (const node *n = term->nodes; n < term->nodes + term->count; n++) {
            formula->parameters_used |= n->op == OP_PARAMETER ? 1U << n->index : 0;
            formula->uses_velocity |= n->op == OP_INPUT && n->index >= formula->shape.positions;
            formula->uses_time |= n->op == OP_TIME;
        }
    }
    return find_jumps(&formula->terms[TERM_ACCELERATION], &formula->jumps);
}

sb_status sb_finish_force(const graph *g, state_shape shape, const int *const terms[FORCE_TERMS], sb_formula **formula)
{
    sb_formula *made = calloc(1, sizeof *made);
    sb_status status = made ? SB_OK : SB_NO_MEMORY;
    for (int term = 0; term < FORCE_TERMS && status == SB_OK; term++)
        status = sb_graph_finish(g, terms[term], term == TERM_DAMPING ? 1 : shape.velocities, &made->terms[term]);
    if (status == SB_OK) {
        made->shape = shape;
        status = describe(made);
    }
    if (status != SB_OK)
        sb_formula_destroy(made);
    *formula = status == SB_OK ? made : NULL;
    return status;
}

/* Frees the scope and its graph. */
static sb_status finish(scope *names, const int *const terms[FORCE_TERMS], const mistake *found, sb_formula **formula)
{
    *formula = NULL;
    const sb_status status = !found->message               ? sb_finish_force(names->nodes, PARTICLE, terms, formula)
                             : names->nodes->out_of_memory ? SB_NO_MEMORY
                                                           : SB_INVALID;
    sb_graph_free(names->nodes);
    sb_scope_free(names);
    return status;
}

static void bind_names(scope *known, const char *const names[], int name_count, mistake *found, span text)
{
    if (name_count < 0 || name_count > SB_MAX_PARAMETERS)
        report(found, "the parameters are past the limit of 32", text);
    for (int i = name_count; i > 0 && !found->message; i--) /* of two with one name, the first counts */
        if (names[i - 1])
            sb_bind(known, span_of(names[i - 1]), sb_leaf(known->nodes, OP_PARAMETER, i - 1));
    bind_state(known);
}

sb_status sb_condition_create(const char *text, const char *const names[], int name_count, condition **made,
                              sb_formula_error *error)
{
    graph g = {0};
    scope known = {.nodes = &g};
    mistake found = {0};
    bind_names(&known, names, name_count, &found, span_of(text));
    const sb_status status = sb_read_condition(&known, PARTICLE, span_of(text), made, &found);
    if (found.message && error)
        *error = (sb_formula_error){found.message, 0, (size_t)(found.word.start - text), found.word.length};
    sb_graph_free(&g);
    sb_scope_free(&known);
    return status;
}

sb_status sb_formula_create(const char *const text[3], const char *const names[], int name_count, sb_formula **formula,
                            sb_formula_error *error)
{
    graph g = {0};
    scope known = {.nodes = &g};
    mistake found = {0};
    span part = span_of("");
    bind_names(&known, names, name_count, &found, part);

    int a[3] = {0};
    int axis = 0;
    for (int next = 0; next < 3 && !found.message; next++) {
        axis = next;
        part = span_of(text[axis] ? text[axis] : "0");
        a[axis] = sb_parse(&known, part, &found);
    }
    if (found.message && error)
        *error = (sb_formula_error){found.message, axis, (size_t)(found.word.start - part.start), found.word.length};
    const int no_damping = sb_constant(&g, 0);
    return finish(&known, (const int *[]){a, a, &no_damping}, &found, formula);
}

void sb_formula_destroy(sb_formula *formula)
{
    for (int term = 0; formula && term < FORCE_TERMS; term++)
        sb_program_free(&formula->terms[term]);
    free(formula);
}

static int subtract_times(graph *g, node n, void *unused)
{
    (void)unused;
    return n.op == OP_TIME_GAP ? sb_binary(g, OP_SUBTRACT, n.in[0], n.in[1]) : -1;
}

static int delay(graph *g, node n, void *start)
{
    return n.op == OP_TIME ? sb_binary(g, OP_ADD, sb_leaf(g, OP_TIME, n.index), sb_constant(g, *(double *)start)) : -1;
}

static sb_status copy_through(const sb_formula *original, rewrite_rule *rule, void *context, sb_formula **copy)
{
    sb_formula *made = *copy = calloc(1, sizeof *made);
    sb_status status = made ? SB_OK : SB_NO_MEMORY;
    for (int term = 0; term < FORCE_TERMS && status == SB_OK; term++)
        status = sb_rewrite(&original->terms[term], (graph){0}, rule, context, &made->terms[term]);
    if (status == SB_OK) {
        made->shape = original->shape;
        status = describe(made);
    }
    if (status != SB_OK) {
        sb_formula_destroy(made);
        *copy = NULL;
    }
    return status;
}

sb_status sb_copy_with_literal_times(const sb_formula *original, sb_formula **copy)
{
    return copy_through(original, subtract_times, NULL, copy);
}

sb_status sb_copy_with_later_time(const sb_formula *original, double start, sb_formula **copy)
{
    return copy_through(original, delay, &start, copy);
}

static void bind_parameters(scope *names, span list, int first, mistake *found)
{
    for (int index = first; list.length > 0; index++) {
        const span name = take_item(&list);
        if (index >= SB_MAX_PARAMETERS) {
            report(found, "the parameters are past the limit of 32", name);
            return;
        }
        sb_bind(names, name, sb_leaf(names->nodes, OP_PARAMETER, index));
    }
}

sb_status sb_read_force(const char *text, sb_formula **formula, mistake *found)
{
    graph g = {0};
    scope names = {.nodes = &g};
    bind_parameters(&names, span_of("gx, gy, gz, wx, wy, wz, c, k, f, omega, mu"), SB_GX, found);
    bind_state(&names);
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        if (spells(file.line.key, "parameters"))
            bind_parameters(&names, file.line.value, SB_MU + 1, found);
        else
            sb_assign(&names, file.line.key, file.line.value, found);
    }

    const int damping = sb_look_up(&names, span_of("damping"));
    const int c = damping < 0 ? sb_constant(&g, 0) : damping;
    int a[3];
    int b[3];
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = sb_look_up(&names, (span){(char[]){'a', (char)('x' + axis)}, 2});
        b[axis] = sb_look_up(&names, (span){(char[]){'b', (char)('x' + axis)}, 2});
        if (a[axis] < 0)
            a[axis] = report(found, "a force must assign ax, ay and az", (span){text, 0});
        if (b[axis] < 0)
            b[axis] = damping < 0 ? a[axis]
                                  : sb_binary(&g, OP_ADD, a[axis],
                                              sb_binary(&g, OP_MULTIPLY, c, sb_leaf(&g, OP_INPUT, 3 + axis)));
    }
    return finish(&names, (const int *[]){a, b, &c}, found, formula);
}

sb_status sb_linear_force(state_shape shape, const double *matrix, sb_formula **formula)
{
    *formula = NULL;
    int *sums = calloc((size_t)shape.velocities, sizeof *sums);
    if (!sums)
        return SB_NO_MEMORY;
    graph g = {0};
    const int zero = sb_constant(&g, 0);
    for (int row = 0; row < shape.velocities; row++)
        for (int k = 0; k < (int)state_size(shape); k++)
            sums[row] = sb_binary(&g, OP_ADD, k == 0 ? zero : sums[row],
                                  sb_binary(&g, OP_MULTIPLY, sb_constant(&g, *matrix++), sb_leaf(&g, OP_INPUT, k)));
    const sb_status status = sb_finish_force(&g, shape, (const int *[]){sums, sums, &zero}, formula);
    sb_graph_free(&g);
    free(sums);
    return status;
}
