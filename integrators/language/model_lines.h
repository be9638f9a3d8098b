/* The lines of a model, and the order in which they can be computed. */
#pragma once

#include "integrators/internal/model.h"
#include "integrators/language/scope.h"

typedef enum line_kind { LINE_HELPER, LINE_FIRST_ORDER, LINE_SECOND_ORDER, LINE_INVARIANT, LINE_EXACT } line_kind;

typedef struct model_line {
    line_kind kind;
    span name, formula;
    size_t number; /* from 1 */
    int variable;  /* its number, if the line defines one */
    int value;     /* the formula's place in the graph */

    /* For the search through the helpers. */
    enum { UNVISITED, VISITING, VISITED } progress;
    span unread; /* the rest of the formula */
    struct model_line *caller;
} model_line;

typedef struct model_lines {
    model_line *items;
    size_t count;
    state_shape shape;
    scope defined; /* gives the place in `items` of each variable and helper */
} model_lines;

/* Splits the text, and numbers the variables. Set `lines->defined.nodes` first, which notes a lack of memory. */
void sb_split_model(const char *text, model_lines *lines, mistake *found);

/* Parses a line's formula, after those of the helpers that it needs, and binds each helper in `names`. */
void sb_parse_model_line(model_lines *lines, model_line *wanted, scope *names, mistake *found);

/* Takes the next name off a formula, with its primes. Functions and numbers are passed over. False at the end. */
bool sb_take_name(span *formula, span *name);

void sb_model_lines_free(model_lines *lines);
