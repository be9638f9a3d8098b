#include "integrators/language/model_lines.h"

#include <stdlib.h>

#include "integrators/language/expression.h"
#include "integrators/language/ini.h"

static bool is_variable(const model_line *line)
{
    return line->kind == LINE_FIRST_ORDER || line->kind == LINE_SECOND_ORDER;
}

static model_line classify(ini_line read, mistake *found)
{
    span name = read.key;
    while (name.length > 0 && end_of(name)[-1] == '\'')
        name.length--;
    const size_t primes = read.key.length - name.length;
    model_line line = {.name = trimmed(name), .formula = read.value};
    if (!spells_key(read.section, "model"))
        line.kind = spells_key(read.section, "exact") ? LINE_EXACT : LINE_INVARIANT;
    else if (primes > 0)
        line.kind = primes == 1 ? LINE_FIRST_ORDER : LINE_SECOND_ORDER;

    if (!is_name(line.name))
        report(found, "this is not a name: use letters, digits and _, and write a derivative as x' or x''", read.key);
    else if (line.name.length > MAX_NAME_LENGTH)
        report(found, "this name is past the limit of 60 characters", line.name);
    else if (spells(line.name, "t") || spells(line.name, "pi"))
        report(found, "this name already has a meaning; choose another", line.name);
    else if (primes > 0 && !is_variable(&line))
        report(found, "only a line of [model] gives a derivative; write the name without a prime", read.key);
    else if (primes > 2)
        report(found, "the order is at most 2; for a third derivative, write x'' = a and a' = FORMULA", read.key);
    return line;
}

/* Walls bound the first three positions, so x, y and z come first. */
static void number_variables(model_lines *lines)
{
    int count = 0;
    for (const char *axis = "xyz"; *axis; axis++) {
        const int place = sb_look_up(&lines->defined, (span){axis, 1});
        if (place >= 0 && lines->items[place].kind == LINE_SECOND_ORDER)
            lines->items[place].variable = count++;
    }
    for (line_kind kind = LINE_SECOND_ORDER; kind >= LINE_FIRST_ORDER; kind--) {
        lines->shape.positions = count;
        for (model_line *line = lines->items; line < lines->items + lines->count; line++)
            if (line->kind == kind && line->variable < 0)
                line->variable = count++;
    }
    lines->shape.velocities = count;
}

static bool make_room(model_lines *lines)
{
    if (lines->count & (lines->count - 1))
        return true;
    model_line *items = realloc(lines->items, (2 * lines->count + 1) * sizeof *items);
    lines->items = items ? items : lines->items;
    lines->defined.nodes->out_of_memory |= !items;
    return items != NULL;
}

void sb_split_model(const char *text, model_lines *lines, mistake *found)
{
    const char *counted = text;
    size_t number = 1, variables = 0, invariants = 0;
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found) && make_room(lines);) {
        const span section = file.line.section;
        if (!spells_key(section, "model") && !spells_key(section, "invariants") && !spells_key(section, "exact"))
            continue;
        model_line line = classify(file.line, found);
        line.number = number += line_of(counted, line.name) - 1;
        line.variable = -1;
        counted = line.name.start;
        if ((variables += is_variable(&line)) > MAX_MODEL_VARIABLES)
            report(found, "the variables are past the limit of 5000", line.name);
        if ((invariants += line.kind == LINE_INVARIANT) > MAX_INVARIANTS)
            report(found, "the invariants are past the limit of 16", line.name);
        if (line.kind < LINE_INVARIANT && sb_look_up(&lines->defined, line.name) >= 0)
            report(found, "this name is defined a second time; a start value goes under [set]", line.name);
        if (line.kind < LINE_INVARIANT)
            sb_bind(&lines->defined, line.name, (int)lines->count);
        lines->items[lines->count++] = line;
    }
    if (variables == 0)
        report(found, "[model] needs a variable, in a line such as x' = -x or x'' = -x",
               (span){lines->count ? lines->items->name.start : text, 0});
    if (!found->message)
        number_variables(lines);
}

bool sb_take_name(span *formula, span *name)
{
    for (const char *at = formula->start, *end = end_of(*formula); at < end;) {
        const char *start = at;
        while (at < end && (is_letter(*at) || is_digit(*at) || (*at == '.' && !is_letter(*start))))
            at++;
        at += at == start;
        while (is_letter(*start) && at < end && *at == '\'')
            at++;
        *name = span_between(start, at);
        while (at < end && is_blank(*at))
            at++;
        *formula = span_between(at, end);
        if (is_letter(*start) && (at == end || *at != '('))
            return true;
    }
    return false;
}

static model_line *enter(model_line *line, model_line *caller)
{
    line->progress = VISITING;
    line->unread = line->formula;
    line->caller = caller;
    return line;
}

/* A depth-first search whose stack is the chain of callers, so that a long chain of helpers needs no deep recursion. */
void sb_parse_model_line(model_lines *lines, model_line *wanted, scope *names, mistake *found)
{
    for (model_line *line = wanted->progress == VISITED ? NULL : enter(wanted, NULL); line && !found->message;) {
        span name;
        if (!sb_take_name(&line->unread, &name)) {
            line->value = sb_parse(names, line->formula, found);
            if (line->kind == LINE_HELPER)
                sb_bind(names, line->name, line->value);
            line->progress = VISITED;
            line = line->caller;
            continue;
        }
        const int place = sb_look_up(&lines->defined, name);
        model_line *helper = place >= 0 && lines->items[place].kind == LINE_HELPER ? &lines->items[place] : NULL;
        if (helper && helper->progress == VISITING)
            report(found, "this helper depends on itself, so the definitions go round in a circle", name);
        else if (helper && helper->progress == UNVISITED)
            line = enter(helper, line);
    }
}

void sb_model_lines_free(model_lines *lines)
{
    free(lines->items);
    sb_scope_free(&lines->defined);
}
