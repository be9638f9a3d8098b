#include "integrators/language/method_text.h"

#include <stdlib.h>

#include "integrators/graph/graph.h"
#include "integrators/internal/order_conditions.h"
#include "integrators/language/ini.h"
#include "integrators/language/slips.h"
#include "integrators/language/steps.h"
#include "integrators/language/tableau.h"
#include "integrators/language/tableau_of_steps.h"

/* Each becomes a copy of the force when a kernel is made. */
enum { MAX_EVALUATIONS = 1000 };

/* The sections that hold equations, in the order that they are shown. */
typedef enum section { SET, START, STEP, TABLEAU, EQUATION_SECTIONS } section;
static const char *const section_names[] = {"set", "start", "step", "tableau"};

static void read_order(ini_line line, int *order, mistake *found)
{
    if (*order)
        report(found, "this is given twice", line.key);
    *order = 0;
    for (size_t i = 0; i < line.value.length && *order >= 0; i++)
        *order = is_digit(line.value.start[i]) && i < 2 ? 10 * *order + line.value.start[i] - '0' : -1;
    if (*order < 1)
        report(found, "an order is a whole number from 1 to 99", line.value);
}

static void read_properties(span list, unsigned *flags, mistake *found)
{
    while (list.length > 0) {
        const span word = take_item(&list);
        if (!spells_key(word, "symplectic") && !spells_key(word, "reversible"))
            report(found, "the properties are symplectic and reversible", word);
        *flags |= spells_key(word, "symplectic") ? SB_METHOD_SYMPLECTIC : SB_METHOD_REVERSIBLE;
    }
}

/* A line of [method]. Long prose goes on by repeating its key. */
static void read_description(ini_line line, method_file *made, mistake *found)
{
    static const char *const keys[] = {"name", "aliases", "summary", "source", "advice"};
    method_prose which = NAME;
    while (which < UPDATE && !spells_key(line.key, keys[which]))
        which++;
    if (which == NAME && (made->prose[NAME].length > 0 || line.value.length == 0))
        report(found, line.value.length ? "a method has one name" : "give one name here, or remove the line", line.key);
    else if (which < UPDATE)
        sb_append(&made->prose[which], "%s%.*s", made->prose[which].length ? " " : "", (int)line.value.length,
                  line.value.start);
    else if (spells_key(line.key, "order"))
        read_order(line, &made->description.order, found);
    else if (spells_key(line.key, "order_with_velocity"))
        read_order(line, &made->description.order_with_velocity, found);
    else if (spells_key(line.key, "properties"))
        read_properties(line.value, &made->description.flags, found);
    else
        report(found, "unknown key; [method] has name, summary, order and order_with_velocity", line.key);
}

/* Reads [method], and finds where each other section first is. */
static void survey(const char *text, method_file *made, span *sections, mistake *found)
{
    int lines = 0;
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        section which = SET;
        while (which < EQUATION_SECTIONS && !spells_key(file.line.section, section_names[which]))
            which++;
        if (++lines > SB_MAX_METHOD_LINES)
            report(found, "the file is past the limit of 2000 lines", file.line.key);
        else if (which < EQUATION_SECTIONS)
            sections[which] = sections[which].start ? sections[which] : file.line.section;
        else if (spells_key(file.line.section, "method"))
            read_description(file.line, made, found);
        else if (file.line.section.start)
            report(found, "unknown section; there are [method], [set], [start], [step] and [tableau]",
                   file.line.section);
        else
            report(found, "this comes before any section; put [step] or [tableau] above it", file.line.key);
    }
    if (sections[TABLEAU].start && (sections[STEP].start || sections[START].start))
        report(found, "a method is a [tableau], or else a [step] with its [start]", sections[TABLEAU]);
    if (!sections[TABLEAU].start && !sections[STEP].start)
        report(found, "a method needs a [step] or a [tableau]", (span){text, 0});
}

/* The file's equations without its comments. A [step] that stands alone needs no heading. */
static void list_equations(const char *text, const span *sections, growing_text *update)
{
    const bool has_headings = sections[SET].start || sections[START].start || sections[TABLEAU].start;
    mistake none = {0};
    for (section which = SET; which < EQUATION_SECTIONS; which++) {
        if (has_headings && sections[which].start)
            sb_append(update, "%s[%s]", update->length ? "\n" : "", section_names[which]);
        for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, &none);) {
            const span line = span_between(file.line.key.start, end_of(file.line.value));
            if (spells_key(file.line.section, section_names[which]))
                sb_append(update, "%s%.*s", update->length ? "\n" : "", (int)line.length, line.start);
        }
    }
}

static sb_status read_tableau(const char *text, method_rule *rule, mistake *found)
{
    sb_status status = sb_read_tableau(text, &rule->butcher, found);
    if (status != SB_OK || !sb_tableau_is_explicit(&rule->butcher))
        return status;
    growing_text steps = {0};
    sb_write_as_steps(&rule->butcher, &steps);
    status = steps.out_of_memory ? SB_NO_MEMORY : sb_read_steps(steps.data, rule, &(mistake){0});
    free(steps.data);
    return status;
}

/* A declared order stands, so that it can be checked. */
static sb_status find_orders(method_file *made)
{
    tableau *butcher = &made->rule.butcher;
    order_proof own = {.order = made->description.order};
    order_proof embedded = {0};
    sb_status status = own.order == 0 ? sb_prove_order(butcher, ROW_B, &own) : SB_OK;
    if (status == SB_OK && butcher->embedded)
        status = sb_prove_order(butcher, ROW_EMBEDDED, &embedded);
    made->description.order = own.order;
    butcher->embedded_order = embedded.order;
    return status;
}

static void complete_description(method_file *made)
{
    sb_method *method = &made->description;
    const method_rule *rule = &made->rule;
    const char **const texts[] = {&method->name,   &method->aliases, &method->summary,
                                  &method->source, &method->advice,  &method->update};
    for (int i = 0; i < METHOD_PROSE; i++)
        *texts[i] = made->prose[i].data;
    method->precisions = SB_HAS_F64 | SB_HAS_F32;
    method->evaluations = count_evaluations(&rule->step);
    if (!is_explicit(rule))
        method->flags |= SB_METHOD_IMPLICIT;
    if (rule->carried == 0)
        return;
    method->carried = first_array_of(rule, (state_shape){3, 3}, 2 + rule->carried) - 6;
    if (count_nodes(&rule->start, OP_STEP) == 0)
        method->flags |= SB_METHOD_CARRIES_FOR_ANY_H;
}

sb_status sb_read_method(const char *text, const char *name, method_file *made, mistake *found)
{
    *made = (method_file){0};
    span sections[EQUATION_SECTIONS] = {0};
    survey(text, made, sections, found);
    sb_find_slips(text, found);
    if (found->message)
        return SB_INVALID;
    sb_status status =
        sections[TABLEAU].start ? read_tableau(text, &made->rule, found) : sb_read_steps(text, &made->rule, found);
    if (status == SB_INVALID && found->message)
        sb_explain_mistake(text, found);
    if (status == SB_OK &&
        count_evaluations(&made->rule.start) + count_evaluations(&made->rule.step) > MAX_EVALUATIONS) {
        report(found, "the method is past the limit of 1000 evaluations of the force", sections[STEP]);
        status = SB_INVALID;
    }
    if (status == SB_OK)
        status = sections[TABLEAU].start ? find_orders(made) : sb_find_tableau(text, &made->rule);
    if (made->prose[NAME].length == 0)
        sb_append(&made->prose[NAME], "%s", name);
    list_equations(text, sections, &made->prose[UPDATE]);
    for (int i = 0; i < METHOD_PROSE; i++)
        status = made->prose[i].out_of_memory ? SB_NO_MEMORY : status;
    if (status == SB_OK)
        complete_description(made);
    return status;
}

void sb_method_file_free(method_file *file)
{
    sb_program_free(&file->rule.start);
    sb_program_free(&file->rule.step);
    free((void *)file->rule.butcher.a);
    free((void *)file->rule.implied.a);
    for (int i = 0; i < METHOD_PROSE; i++)
        free(file->prose[i].data);
    *file = (method_file){0};
}
