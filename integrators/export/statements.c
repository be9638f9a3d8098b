/* Prints a graph as nested expressions. A value gets a statement and a name only if it is read twice, is too long for
 * one line, is a stage's state or acceleration, or can be computed before the loop. The brackets keep the graph's order
 * of operations, and so its bits. */
#include "integrators/export/statements.h"

#include <math.h>
#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"

/* Sizes of expressions, in operands and operations. The first is that of h/6, which reads best where it is used. */
enum { SMALL_EXPRESSION = 3, LARGE_EXPRESSION = 17 };

/* How tightly C binds. */
enum { SUM = 1, PRODUCT, SIGNED, ATOM };

typedef struct value {
    int readers;
    bool read_in_loop;
    int size;
    const char *stem; /* with `number`, its name; NULL if it is written out where it is read */
    int number;
    bool is_temporary, is_acceleration;
} value;

typedef struct printer {
    const export_def *def;
    const program *method; /* the step or the start */
    program code;          /* whose results are the components of each of the method's nodes */
    value *values;
    int arrays;
    int *results; /* for each array, the place of its new value, or -1 if it stays */
    growing_text *out;
    bool *used;
} printer;

const char *sb_helper_name(opcode op)
{
    static const char *const names[OPCODES] = {
        [OP_SIGN] = "sign_of",       [OP_MIN] = "min_of", [OP_MAX] = "max_of",       [OP_LESS] = "is_below",
        [OP_AT_MOST] = "is_at_most", [OP_IF] = "choose",  [OP_TIME_GAP] = "time_gap"};
    return names[op];
}

static int component(const printer *p, int method_place, int c)
{
    return p->code.results[method_place * p->def->force->shape.velocities + c];
}

static void find_results(printer *p)
{
    const state_shape shape = p->def->force->shape;
    for (int k = 0; k < p->method->result_count; k++) {
        const int first = first_array_of(p->def->method, shape, k);
        for (int array = first; array < first_array_of(p->def->method, shape, k + 1); array++) {
            const int place = component(p, p->method->results[k], array - first);
            const bool stays = p->code.nodes[place].op == OP_INPUT && p->code.nodes[place].index == array;
            p->results[array] = stays ? -1 : place;
            p->values[place].readers += !stays;
            p->values[place].read_in_loop |= !stays;
        }
    }
}

static void count_readers(printer *p)
{
    for (int i = p->code.count; i-- > 0;) {
        const node *n = &p->code.nodes[i];
        for (int k = 0; p->values[i].readers > 0 && k < arity_of(n->op); k++) {
            p->values[n->in[k]].readers++;
            p->values[n->in[k]].read_in_loop |= n->varies;
        }
    }
}

static void name_stage_value(printer *p, int place, const char *stem, int stage)
{
    value *v = &p->values[place];
    if (p->code.nodes[place].varies && p->code.nodes[place].op != OP_INPUT && !v->stem)
        v->stem = stem, v->number = stage;
}

static void name_stages(printer *p)
{
    const state_shape shape = p->def->force->shape;
    for (int i = 0, stage = 0; i < p->method->count; i++) {
        const node *n = &p->method->nodes[i];
        if (!evaluates_force(n->op))
            continue;
        stage++;
        for (int c = 0; c < shape.positions; c++)
            name_stage_value(p, component(p, n->in[1], c), p->def->arrays[c], stage);
        for (int c = 0; c < shape.velocities; c++) {
            name_stage_value(p, component(p, n->in[2], c), p->def->arrays[shape.positions + c], stage);
            name_stage_value(p, component(p, i, c), p->def->accelerations[c], stage);
            p->values[component(p, i, c)].is_acceleration = true;
        }
    }
}

static void name_the_rest(printer *p)
{
    int temporaries[2] = {0};
    for (int i = 0; i < p->code.count; i++) {
        const node *n = &p->code.nodes[i];
        value *v = &p->values[i];
        v->size = 1;
        for (int k = 0; k < arity_of(n->op); k++)
            v->size += p->values[n->in[k]].stem ? 1 : p->values[n->in[k]].size;
        if (n->op == OP_INPUT)
            v->stem = p->def->arrays[n->index];
        if (v->stem || v->readers == 0 || arity_of(n->op) == 0)
            continue;
        const bool is_small = v->size <= SMALL_EXPRESSION && sb_operations[n->op].in_c == SPELT_AS_OPERATOR;
        if (v->size >= LARGE_EXPRESSION ||
            (n->varies ? v->readers > 1 : !is_small && (v->readers > 1 || v->read_in_loop))) {
            v->stem = n->varies ? "u" : "s";
            v->number = ++temporaries[n->varies];
            v->is_temporary = true;
        }
    }
}

static int binding_of(const node *n)
{
    if (n->op == OP_NEGATE || (n->op == OP_CONSTANT && signbit(n->value)))
        return SIGNED;
    return is_sum(n->op) ? SUM : n->op == OP_MULTIPLY || n->op == OP_DIVIDE ? PRODUCT : ATOM;
}

static void write_operation(const printer *p, const node *n);

/* In brackets, if it binds less tightly than `binding`. */
static void write_operand(const printer *p, int place, int binding)
{
    const value *v = &p->values[place];
    if (v->stem) {
        sb_append(p->out, "%s%s%d", v->stem, v->is_temporary ? "" : "_", v->number);
        return;
    }
    const bool bracketed = binding_of(&p->code.nodes[place]) < binding;
    sb_append(p->out, "%s", bracketed ? "(" : "");
    write_operation(p, &p->code.nodes[place]);
    sb_append(p->out, "%s", bracketed ? ")" : "");
}

static void write_leaf(const printer *p, const node *n)
{
    char constant[C_CONSTANT_SIZE];
    sb_write_c_constant(n->value, p->def->precision, constant);
    if (n->op == OP_INPUT)
        sb_append(p->out, "%s[i]", p->def->arrays[n->index]);
    else if (n->op == OP_PARAMETER)
        sb_append(p->out, "%s", p->def->parameters[n->index]);
    else
        sb_append(p->out, "%s", n->op == OP_CONSTANT ? constant : n->op == OP_STEP ? "h" : "t");
}

static void write_call(const printer *p, const node *n)
{
    if (sb_helper_name(n->op))
        sb_append(p->out, "%s(", sb_helper_name(n->op));
    else
        sb_append(p->out, "%s%s(", n->op == OP_ABS ? "fabs" : sb_operations[n->op].name,
                  p->def->precision == SB_F32 ? "f" : "");
    for (int k = 0; k < arity_of(n->op); k++) {
        sb_append(p->out, "%s", k > 0 ? ", " : "");
        write_operand(p, n->in[k], SUM);
    }
    sb_append(p->out, ")");
}

static void write_operation(const printer *p, const node *n)
{
    p->used[n->op] = true;
    if (arity_of(n->op) == 0) {
        write_leaf(p, n);
    } else if (n->op == OP_NEGATE) {
        sb_append(p->out, "-");
        write_operand(p, n->in[0], ATOM);
    } else if (sb_operations[n->op].in_c == SPELT_AS_OPERATOR) {
        write_operand(p, n->in[0], binding_of(n));
        sb_append(p->out, " %s ", sb_operations[n->op].name);
        write_operand(p, n->in[1], binding_of(n) + 1);
    } else {
        write_call(p, n);
    }
}

static void write_declaration(const printer *p, int place)
{
    sb_append(p->out, "%sconst %s ", p->code.nodes[place].varies ? "        " : "    ",
              p->def->precision == SB_F32 ? "float" : "double");
    write_operand(p, place, ATOM);
    sb_append(p->out, " = ");
    write_operation(p, &p->code.nodes[place]);
    sb_append(p->out, ";\n");
}

static bool reads_leaf(const printer *p, opcode op, int index)
{
    for (int i = 0; i < p->code.count; i++)
        if (p->code.nodes[i].op == op && p->code.nodes[i].index == index)
            return p->values[i].readers > 0;
    return false;
}

/* The arguments are the same for every method, so some go unused. */
static void write_unused(const printer *p)
{
    for (int array = 0; array < p->arrays; array++)
        if (p->results[array] < 0 && !reads_leaf(p, OP_INPUT, array))
            sb_append(p->out, "    (void)%s;\n", p->def->arrays[array]);
    sb_append(p->out, "%s%s", reads_leaf(p, OP_TIME, 0) ? "" : "    (void)t;\n",
              reads_leaf(p, OP_STEP, 0) ? "" : "    (void)h;\n");
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (p->def->force->parameters_used >> i & 1U && !reads_leaf(p, OP_PARAMETER, i))
            sb_append(p->out, "    (void)%s;\n", p->def->parameters[i]);
}

/* Every load comes before the first store. A blank line follows the loads, and each evaluation of the force. */
static void write_body(const printer *p)
{
    write_unused(p);
    for (int i = 0; i < p->code.count; i++)
        if (p->values[i].stem && p->values[i].readers > 0 && !p->code.nodes[i].varies)
            write_declaration(p, i);
    sb_append(p->out, "    for (size_t i = 0; i < count; i++) {\n");
    for (int i = 0, previous = -1; i < p->code.count; i++) {
        if (!p->values[i].stem || p->values[i].readers == 0 || !p->code.nodes[i].varies)
            continue;
        if (previous >= 0 &&
            (p->code.nodes[previous].op == OP_INPUT
                 ? p->code.nodes[i].op != OP_INPUT
                 : p->values[previous].is_acceleration && !p->values[i].is_acceleration && !p->values[i].is_temporary))
            sb_append(p->out, "\n");
        write_declaration(p, previous = i);
    }
    sb_append(p->out, "\n");
    for (int array = 0; array < p->arrays; array++) {
        if (p->results[array] < 0)
            continue;
        sb_append(p->out, "        %s[i] = ", p->def->arrays[array]);
        write_operand(p, p->results[array], SUM);
        sb_append(p->out, ";\n");
    }
    sb_append(p->out, "    }\n");
}

sb_status sb_write_statements(const export_def *def, kernel_task task, growing_text *out, bool used[OPCODES])
{
    printer p = {.def = def,
                 .method = task == TASK_START ? &def->method->start : &def->method->step,
                 .arrays = first_array_of(def->method, def->force->shape, 2 + def->method->carried),
                 .out = out};
    p.used = used;
    sb_status status =
        sb_inline_every_value(&(kernel_recipe){.method = def->method, .force = def->force}, task, &p.code);
    p.values = status == SB_OK ? calloc((size_t)p.code.count, sizeof *p.values) : NULL;
    p.results = calloc((size_t)p.arrays, sizeof *p.results);
    if (p.values && p.results) {
        find_results(&p);
        count_readers(&p);
        name_stages(&p);
        name_the_rest(&p);
        write_body(&p);
    } else {
        status = SB_NO_MEMORY;
    }
    free(p.values);
    free(p.results);
    sb_program_free(&p.code);
    return status;
}
