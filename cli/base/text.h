/* Text for people, and users' text made safe for the places where it goes. */
#pragma once

#include <stdio.h>

#include "cli/base/fail.h"

enum { PAGE_WIDTH = 100 };

typedef struct words {
    const char **items;
    size_t count;
} words;

/* Trims blanks from each part, and keeps empty ones. */
words split(const char *text, char separator);
/* Likewise at commas, but one within brackets belongs to its part, as in max(1, 2). */
words split_list(const char *text);
const char *join(words list, const char *separator);

/* "; did you mean 'euler'?", or "" if none of the choices is near the word. */
const char *suggestion(const char *word, words choices);

/* The length of the UTF-8 character at `text`; 0 if it is malformed, or one that XML forbids. */
size_t character_length(const char *text);

/* Valid UTF-8 on one line: anything else becomes a space or a question mark. */
const char *printable(const char *text);

/* Printable, and cut to `most` characters with "..." at the end. */
const char *shortened(const char *text, size_t most);

const char *lowered(const char *text);

size_t width_of(const char *text);

/* Breaks lines at spaces to fit the page. The cursor is at `column`, and so are the further lines. Ends the line. */
void print_wrapped(FILE *out, size_t column, const char *text);

const char *markup_escaped(const char *text); /* for HTML and XML */
const char *shell_quoted(const char *text);
void print_json_string(FILE *out, const char *text);

/* To three digits, with a unit from ns to s. */
const char *duration_text(double ns);

/* "90", "2.5" or "3.1 million": a ratio, to two digits. */
const char *factor_text(double factor);
