/* Reads a method's file. docs/method-files.md describes the language. */
#pragma once

#include "integrators/internal/rules.h"
#include "integrators/language/growing_text.h"
#include "integrators/language/span.h"

typedef enum method_prose { NAME, ALIASES, SUMMARY, SOURCE, ADVICE, UPDATE, METHOD_PROSE } method_prose;

typedef struct method_file {
    sb_method description; /* all but its functions and `user` */
    method_rule rule;
    growing_text prose[METHOD_PROSE]; /* what the description points to */
} method_file;

/* `name` serves if the file gives none. Returns SB_INVALID or SB_NO_MEMORY. Free `made` either way. */
sb_status sb_read_method(const char *text, const char *name, method_file *made, mistake *found);

void sb_method_file_free(method_file *file);
