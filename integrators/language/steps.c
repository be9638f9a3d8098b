#include "integrators/language/steps.h"

#include "integrators/language/expression.h"

/* The variables of a method: x, v, and the names that [start] assigns. */
typedef struct variables {
    span names[METHOD_VARIABLES];
    bool is_vector[METHOD_VARIABLES];
    int count;
    step_watcher *watcher; /* may be NULL */
} variables;

static int place_of(const variables *known, span name)
{
    int i = 0;
    while (i < known->count &&
           !(known->names[i].length == name.length && memcmp(known->names[i].start, name.start, name.length) == 0))
        i++;
    return i;
}

static bool is_given_name(span name)
{
    return spells(name, "x") || spells(name, "v") || spells(name, "t") || spells(name, "h");
}

void sb_read_constants(const char *text, scope *names, mistake *found)
{
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        const span key = file.line.key;
        if (!spells_key(file.line.section, "set"))
            continue;
        if (!is_name(key))
            report(found, "this is not a name: use letters, digits and _", key);
        if (is_given_name(key) || sb_look_up(names, key) >= 0)
            report(found, "this name has a meaning already", key);
        sb_bind(names, key, sb_constant(names->nodes, sb_parse_constant(names, file.line.value, found)));
    }
}

static void bind_inputs(scope *names, const variables *known)
{
    graph *g = names->nodes;
    const int t = sb_leaf(g, OP_TIME, 0);
    sb_bind(names, span_of("t"), t);
    sb_bind(names, span_of("h"), sb_leaf(g, OP_STEP, 0));
    if (sb_look_up(names, span_of("c")) < 0)
        sb_bind(names, span_of("c"), sb_unary(g, OP_DAMPING, t));
    for (int i = 0; i < known->count; i++)
        sb_bind(names, known->names[i],
                sb_graph_add(g, (node){.op = OP_INPUT, .index = i, .is_vector = known->is_vector[i]}));
}

/* People who paste from C bring its semicolons. */
static span run_line(scope *names, ini_line line, step_watcher *watcher, mistake *found)
{
    line.value.length -= line.value.length > 0 && end_of(line.value)[-1] == ';';
    return watcher ? watcher->run_line(watcher, names, line, found) : sb_assign(names, line.key, line.value, found);
}

static bool holds_vector(const scope *names, span name)
{
    const int place = sb_look_up(names, name);
    return place >= 0 && node_at(names->nodes, place).is_vector;
}

static void run_start(const char *text, scope *names, variables *known, mistake *found)
{
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        if (!spells_key(file.line.section, "start"))
            continue;
        const span name = run_line(names, file.line, known->watcher, found);
        const int place = place_of(known, name);
        if (is_given_name(name))
            report(found, "[start] runs again after every impact, so it cannot change this; carry a name of your own",
                   name);
        else if (place == METHOD_VARIABLES)
            report(found, "[start] is past the limit of 32 carried names", name);
        else
            known->names[place] = name, known->is_vector[place] = holds_vector(names, name);
        known->count += place == known->count && !found->message;
    }
}

static void run_step(const char *text, scope *names, const variables *known, mistake *found)
{
    span section = {text, 0};
    bool moves = false;
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        if (!spells_key(file.line.section, "step"))
            continue;
        section = file.line.section;
        const span name = run_line(names, file.line, known->watcher, found);
        const int place = place_of(known, name);
        moves |= place < 2;
        if (place < known->count && holds_vector(names, name) != known->is_vector[place])
            report(found,
                   known->is_vector[place]
                       ? "this is a vector, but is given a scalar"
                       : "[start] made this a scalar, but it is given a vector; a vector of zeros is 0*x",
                   name);
    }
    if (!moves)
        report(found, "the step assigns neither x nor v", section);
}

static sb_status read_section(const char *text, bool is_start, variables *known, program *made, mistake *found)
{
    graph g = {.folds = FOLD_IN_F64};
    scope names = {.nodes = &g, .has_vectors = true};
    sb_read_constants(text, &names, found);
    bind_inputs(&names, known);
    if (is_start)
        run_start(text, &names, known, found);
    else
        run_step(text, &names, known, found);

    int results[METHOD_VARIABLES];
    for (int i = 0; i < known->count; i++)
        results[i] = sb_look_up(&names, known->names[i]);
    sb_status status = g.out_of_memory ? SB_NO_MEMORY : found->message ? SB_INVALID : SB_OK;
    if (status == SB_OK && known->watcher)
        known->watcher->end_section(known->watcher, &names, known->names, results, known->count);
    else if (status == SB_OK && (!is_start || known->count > 2))
        status = sb_graph_finish(&g, results, known->count, made);
    sb_graph_free(&g);
    sb_scope_free(&names);
    return status;
}

static sb_status read_sections(const char *text, step_watcher *watcher, method_rule *rule, mistake *found)
{
    variables known = {{span_of("x"), span_of("v")}, {true, true}, 2, watcher};
    const sb_status status = read_section(text, true, &known, &rule->start, found);
    rule->carried = known.count - 2;
    return status == SB_OK ? read_section(text, false, &known, &rule->step, found) : status;
}

sb_status sb_read_steps(const char *text, method_rule *rule, mistake *found)
{
    return read_sections(text, NULL, rule, found);
}

sb_status sb_watch_steps(const char *text, step_watcher *watcher)
{
    return read_sections(text, watcher, &(method_rule){0}, &(mistake){0});
}
