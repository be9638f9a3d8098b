/* Reads a method's equations again, notes the node of each line and of each piece of it, and then computes the graph.
 * A graph holds nothing twice, so parsing a piece of a line finds the node that the line itself uses. */
#include "integrators/internal/worked_step.h"

#include <stdlib.h>

#include "integrators/graph/operations.h"
#include "integrators/language/expression.h"
#include "integrators/language/steps.h"
#include "integrators/language/tableau.h"

typedef struct node_value {
    double of[3];
    bool is_needed;
} node_value;

typedef struct worksheet {
    step_watcher watcher;
    const step_inputs *inputs;
    worked_step *made;
    size_t capacity, computed; /* of the parts */
    part_role role;            /* of the lines that are being read */
    span damping;              /* where the section first reads c */
    node_value variables[METHOD_VARIABLES];
    bool out_of_memory;
} worksheet;

static void add_part(worksheet *sheet, part_role role, span text, int place)
{
    worked_step *made = sheet->made;
    if (made->count == sheet->capacity) {
        worked_part *parts = realloc(made->parts, (2 * made->count + 64) * sizeof *parts);
        sheet->out_of_memory |= !parts;
        if (!parts)
            return;
        made->parts = parts;
        sheet->capacity = 2 * made->count + 64;
    }
    made->parts[made->count++] = (worked_part){
        .offset = (int)(text.start - made->text), .length = (int)text.length, .role = role, .place = place};
}

static void add_piece(worksheet *sheet, part_role role, const scope *names, span text)
{
    add_part(sheet, role, text, sb_parse(names, text, &(mistake){0}));
}

/* Takes the next name or number off a formula, and gives an empty word at the end. */
static span take_word(span *rest)
{
    const char *start = rest->start;
    while (start < end_of(*rest) && !is_letter(*start) && !is_digit(*start))
        start++;
    const char *end = start;
    while (end < end_of(*rest) && (is_letter(*end) || is_digit(*end) || *end == '.'))
        end++;
    *rest = span_between(end, end_of(*rest));
    return span_between(start, end);
}

/* The brackets that `rest` starts with, and what they hold. Empty if it starts otherwise. */
static span brackets_at(span rest)
{
    rest = trimmed(rest);
    size_t length = 0;
    for (int depth = 0; length < rest.length && (depth > 0 || (length == 0 && *rest.start == '(')); length++)
        depth += (rest.start[length] == '(') - (rest.start[length] == ')');
    return (span){rest.start, length};
}

/* A call within another's arguments comes first. */
static void add_force_calls(worksheet *sheet, const scope *names, span rest)
{
    for (span word = take_word(&rest); word.length > 0; word = take_word(&rest)) {
        if (!sheet->damping.start && spells(word, "c") &&
            node_at(names->nodes, sb_look_up(names, word)).op == OP_DAMPING)
            sheet->damping = word;
        const span brackets = spells(word, "f") || spells(word, "b") ? brackets_at(rest) : (span){0};
        if (brackets.length == 0)
            continue;
        span arguments = {brackets.start + 1, brackets.length - 2};
        add_force_calls(sheet, names, arguments);
        add_piece(sheet, PART_FORCE, names, span_between(word.start, end_of(brackets)));
        while (arguments.length > 0)
            add_piece(sheet, PART_OPERAND, names, take_item(&arguments));
        rest = span_between(end_of(brackets), end_of(rest));
    }
}

/* The force and dot read all three components, so they count as one number. */
static void add_operands(worksheet *sheet, const scope *names, span rest)
{
    for (span word = take_word(&rest); word.length > 0; word = take_word(&rest)) {
        const span brackets = brackets_at(rest);
        if (brackets.length > 0 && (spells(word, "f") || spells(word, "b") || spells(word, "dot"))) {
            add_piece(sheet, PART_OPERAND, names, span_between(word.start, end_of(brackets)));
            rest = span_between(end_of(brackets), end_of(rest));
        } else if (brackets.length == 0 && is_name(word)) {
            add_piece(sheet, PART_OPERAND, names, word);
        }
    }
}

/* Adds a line while its names still have their old values. Returns its index, for `place` to be filled in. */
static size_t add_line(worksheet *sheet, const scope *names, ini_line line)
{
    const span whole = span_between(line.key.start, end_of(line.value));
    const span read = is_name(line.key) ? line.value : whole; /* v += a also reads v */
    add_force_calls(sheet, names, read);
    const size_t index = sheet->made->count;
    add_part(sheet, sheet->role, whole, 0);
    add_operands(sheet, names, read);
    return index;
}

static span run_line(step_watcher *watcher, scope *names, ini_line line, mistake *found)
{
    worksheet *sheet = (worksheet *)watcher;
    const size_t index = add_line(sheet, names, line);
    const span name = sb_assign(names, line.key, line.value, found);
    if (index < sheet->made->count)
        sheet->made->parts[index].place = sb_look_up(names, name);
    return name;
}

static node_value compute_node(const worksheet *sheet, const node *n, const node_value *values)
{
    const step_inputs *inputs = sheet->inputs;
    const double *a = values[n->in[0]].of;
    const double *b = values[n->in[1]].of;
    const double *c = values[n->in[2]].of;
    node_value result = {0};
    double scalar = n->value;
    switch (n->op) {
    case OP_INPUT: return sheet->variables[n->index];
    case OP_CONSTANT: break;
    case OP_TIME: scalar = inputs->t; break;
    case OP_STEP: scalar = inputs->h; break;
    case OP_DOT: scalar = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; break;
    case OP_DAMPING: inputs->evaluate(inputs->force, TERM_DAMPING, a[0], inputs->state, &scalar); break;
    case OP_ACCELERATION:
    case OP_UNDAMPED:
        inputs->evaluate(inputs->force, n->op == OP_UNDAMPED ? TERM_UNDAMPED : TERM_ACCELERATION, a[0],
                         (sb_state){{b[0], b[1], b[2]}, {c[0], c[1], c[2]}}, result.of);
        return result;
    default:
        for (int axis = 0; axis < 3; axis++)
            result.of[axis] = sb_compute(n->op, a[axis], b[axis], c[axis]);
        return result;
    }
    return (node_value){.of = {scalar, scalar, scalar}};
}

/* Gives the new parts their values, and the variables their results. */
static void compute_section(worksheet *sheet, const graph *g, const int *results, int count)
{
    node_value *values = sheet->out_of_memory || g->out_of_memory ? NULL : calloc((size_t)g->count + 1, sizeof *values);
    sheet->out_of_memory = !values;
    if (!values)
        return;
    for (int i = 0; i < g->count; i++)
        values[i] = compute_node(sheet, &g->nodes[i], values);
    for (int k = 0; k < count; k++) {
        sheet->variables[k] = values[results[k]];
        values[results[k]].is_needed = true;
    }
    for (int i = g->count; i-- > 0;)
        for (int k = 0; values[i].is_needed && k < arity_of(g->nodes[i].op); k++)
            values[g->nodes[i].in[k]].is_needed = true;
    for (; sheet->computed < sheet->made->count; sheet->computed++) {
        worked_part *part = &sheet->made->parts[sheet->computed];
        memcpy(part->value, values[part->place].of, sizeof part->value);
        part->is_needed = values[part->place].is_needed || g->nodes[part->place].op == OP_CONSTANT;
    }
    free(values);
}

/* What the last step left takes the place of the lines of [start]. */
static void take_carried(worksheet *sheet, const graph *g, const span *variables, const int *results, int count)
{
    const double *next = sheet->inputs->carried;
    sheet->made->count = sheet->computed;
    for (int k = 2; k < count; k++) {
        const bool is_vector = node_at(g, results[k]).is_vector;
        for (int axis = 0; axis < 3; axis++)
            sheet->variables[k].of[axis] = next[is_vector ? axis : 0];
        next += is_vector ? 3 : 1;
        add_part(sheet, PART_CARRIED, variables[k], results[k]);
        if (sheet->computed == sheet->made->count)
            return;
        worked_part *part = &sheet->made->parts[sheet->computed++];
        memcpy(part->value, sheet->variables[k].of, sizeof part->value);
        part->is_needed = true;
    }
    sheet->damping = (span){0};
}

static void end_section(step_watcher *watcher, const scope *names, const span *variables, const int *results, int count)
{
    worksheet *sheet = (worksheet *)watcher;
    if (sheet->role == PART_START && sheet->inputs->carried) {
        take_carried(sheet, names->nodes, variables, results, count);
    } else {
        if (sheet->damping.start && sheet->role == PART_STEP)
            add_part(sheet, PART_DAMPING, sheet->damping,
                     sb_unary(names->nodes, OP_DAMPING, sb_leaf(names->nodes, OP_TIME, 0)));
        compute_section(sheet, names->nodes, results, count);
    }
    sheet->role = PART_STEP;
}

static void work_constants(worksheet *sheet)
{
    graph g = {.folds = FOLD_IN_F64};
    scope names = {.nodes = &g};
    mistake found = {0};
    sb_read_constants(sheet->made->text, &names, &found);
    for (ini_reader file = {.rest = span_of(sheet->made->text)}; sb_next_line(&file, &found);) {
        const size_t index = spells_key(file.line.section, "set") ? add_line(sheet, &names, file.line) : SIZE_MAX;
        if (index < sheet->made->count)
            sheet->made->parts[index].place = sb_look_up(&names, file.line.key);
    }
    compute_section(sheet, &g, NULL, 0);
    sb_graph_free(&g);
    sb_scope_free(&names);
}

sb_status sb_work_step(const sb_method *method, const method_rule *rule, const step_inputs *inputs, worked_step *made)
{
    *made = (worked_step){0};
    if (!is_explicit(rule))
        return SB_UNSUPPORTED;
    growing_text text = {0};
    if (rule->butcher.stages > 0)
        sb_write_as_steps(&rule->butcher, &text);
    else
        sb_append(&text, "[step]\n%s", method->update); /* which has no heading if it is the only section */
    made->text = text.data;
    if (text.out_of_memory)
        return SB_NO_MEMORY;

    worksheet sheet = {.watcher = {run_line, end_section}, .inputs = inputs, .made = made, .role = PART_CONSTANT};
    memcpy(sheet.variables[0].of, inputs->state.x, sizeof inputs->state.x);
    memcpy(sheet.variables[1].of, inputs->state.v, sizeof inputs->state.v);
    work_constants(&sheet);
    sheet.role = PART_START;
    const sb_status status = sb_watch_steps(made->text, &sheet.watcher);
    memcpy(made->after.x, sheet.variables[0].of, sizeof made->after.x);
    memcpy(made->after.v, sheet.variables[1].of, sizeof made->after.v);
    return sheet.out_of_memory ? SB_NO_MEMORY : status;
}

void sb_worked_step_free(worked_step *worked)
{
    free(worked->text);
    free(worked->parts);
    *worked = (worked_step){0};
}
